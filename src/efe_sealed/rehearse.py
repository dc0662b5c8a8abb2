"""For writing references: `python -m efe.dev in SUITE python -m efe_sealed.rehearse TASK [SEEDS]`.

It runs the reference on each seed (as 0 or 1-10), says how it went, and draws the first seed and any that fails in
the current folder: the start from every camera, then a film strip. The task's own pictures go beside that.
"""

import io
import sys
import time
import traceback
from pathlib import Path

import numpy as np
from PIL import Image

from efe_client.wire import Message
from efe_sealed import reference, staging
from efe_sealed.errors import describe
from efe_sim.episode import Episode
from efe_sim.record import Record
from efe_sim.render.renderer import Renderer
from efe_sim.render.store import MOUNTED_STORE, Store
from efe_sim.render.surfaces import Surfaces
from efe_sim.rules import Test
from efe_sim.studio import given

_TILE, _COLUMNS, _FRAMES = (400, 300), 4, 12


def rehearse(name: str, seed: int, draw: bool) -> bool:
    began = time.process_time()
    verdict = rehearsal(staging.test_of(name, seed), Path(f"{name.partition('/')[2]}-{seed}.png"), draw)
    print(f"{name} seed {seed}: {verdict}, {time.process_time() - began:.1f} CPU s")
    return bool(verdict["reward"])


def rehearsal(test: Test, picture: Path, draw: bool) -> Message:
    """The reference's verdict, with the `error` that it raised, if any. A failure is always drawn."""
    episode, raised = Episode.of(reference.private(test), file := io.BytesIO()), ""
    for name, handed in given(episode, Store(MOUNTED_STORE)).items() if draw else ():
        handed.save(picture.with_name(f"{picture.stem}-{name}"))
    try:
        reference.drive(episode)
    except Exception as error:
        print("".join(traceback.format_exception(error, limit=-5)))
        raised = describe(error)
        episode.finish("finished")
    record = Record.load(file)
    if draw or not record.verdict["reward"]:
        scene = episode.world.scene(Store(MOUNTED_STORE))
        renderer, surfaces, cameras = Renderer(scene), Surfaces(scene, record.blocks), list(scene.cameras.values())
        poses = [record.header["start_poses"], *record.column("poses")]
        shots = [(camera, 0) for camera in cameras]
        shots += [(cameras[0], round(step)) for step in np.linspace(0, len(poses) - 1, _FRAMES)[1:]]
        shots += [(camera, len(poses) - 1) for camera in cameras[1 : 1 + -len(shots) % _COLUMNS]]
        sheet = Image.new("RGB", (_TILE[0] * _COLUMNS, _TILE[1] * -(-len(shots) // _COLUMNS)))
        for index, (camera, step) in enumerate(shots):
            place = (index % _COLUMNS * _TILE[0], index // _COLUMNS * _TILE[1])
            renderer.paint(surfaces.at(step))
            sheet.paste(Image.fromarray(renderer.draw(camera, poses[step], _TILE)[0]), place)
        sheet.save(picture)
    return record.verdict | {"error": raised}


if __name__ == "__main__":
    first, _, last = (sys.argv[2:] or ["0"])[0].partition("-")
    passed = [rehearse(sys.argv[1], seed, seed == int(first)) for seed in range(int(first), int(last or first) + 1)]
    print(f"{sum(passed)} of {len(passed)} pass")
