"""What a recorded episode's sensors read, found by running its actions again."""

from pathlib import Path

import numpy as np
from PIL import Image

from efe_client.wire import Message
from efe_sim.record import Record
from efe_sim.render.store import Store
from efe_sim.world import World

_FRAMES = 6


def readings(world: World, record: Record) -> Message:
    """By name, each reading before each step. The world is at the record's start."""
    rows = []
    for action, state in zip(record.column("actions").tolist(), record.column("states"), strict=True):
        rows.append(world.proprio())
        if record.end and record.end["reason"] == "unstable" and len(rows) == record.judge.step:
            break
        world.step(action)
        if world.state().tobytes() != state.tobytes():
            raise ValueError(f"on this machine its actions lead elsewhere, from step {len(rows)}")
    return {name: np.array([row[name] for row in rows]) for name in (rows[0] if rows else ()) if len(rows[0][name])}


def table(world: World, record: Record) -> Message:
    """A deployment's telemetry."""
    actions = record.column("actions")
    return readings(world, record) | {"time": np.arange(len(actions)) * world.control_dt, "actions": actions}


def write(world: World, record: Record, folder: Path, store: Store) -> Message:
    """The telemetry, a few pictures from the first camera, and each other's last. Returns how the episode ended."""
    from efe_sim.render.renderer import Renderer

    folder.mkdir()
    renderer, poses = Renderer(world.scene(store)), [record.header["start_poses"], *record.column("poses")]
    np.savez(folder / "telemetry.npz", **table(world, record))
    (first, *others), last = world.cameras, len(poses) - 1
    shots = [(first, round(step)) for step in np.linspace(0, last, _FRAMES)] + [(name, last) for name in others]
    for name, step in shots:
        picture = Image.fromarray(renderer.draw(world.cameras[name], poses[step])[0])
        picture.save(folder / f"{name}-{step * world.control_dt:05.2f}s.png", compress_level=1)
    verdict = record.verdict
    return {"success": bool(verdict["reward"])} | {
        key: verdict[key] for key in ("end_reason", "detail", "failed_stage")
    }
