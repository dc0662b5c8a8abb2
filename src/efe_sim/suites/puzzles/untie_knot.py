"""Untie a loose knot in a rope that is fixed at one end, so that pulling only tightens it.

The knot is judged by the Alexander polynomial of the rope's centre line. The rope is a proxy: a chain of
18 mm links that bends but has no twist. Forcing it through itself scores 0.
"""

import math

import numpy as np

from efe_sim.kit import Draw, Goal, Scene, dropped, family, stage, topology
from efe_sim.kit.rope import Rope, passed_through
from efe_sim.kit.soft import Holds, Lying, close_bench
from efe_sim.kit.touch import Gripped
from efe_sim.world import Array


@family(
    robot="panda",
    horizon=90,
    levels={
        "overhand": {"kind": "overhand"},
        "figure-eight": {"kind": "figure-eight", "robot": "fr3"},
        "double-overhand": {"kind": "double overhand", "horizon": 120},
    },
)
def untie_knot(scene: Scene, draw: Draw, kind: str) -> Goal:
    table = close_bench(scene, width=1.6)
    colours = draw.choice(("blue", "red"), ("red", "blue"), ("purple", "green"))
    rope = scene.add(Rope(_laid_out(kind, draw), colours=colours), on=table.top)
    middle = rope.in_world(np.median(rope.path, axis=0))
    scene.camera("close", "near to where the knot starts", np.add(middle, (0.25, 0, 0.42)), middle)
    untied = scene.measure("rope.untied", lambda world: not topology.knotted(rope.points(world)))
    clear = scene.measure("rope.clear", lambda world: not topology.crossings(rope.points(world)))

    taken = stage("take hold of the rope", "pick up", "relation", Gripped(rope), on=rope)
    no_knot = "the rope has no knot: none would be left if its free end were lifted straight up until it was taut"
    freed = stage("undo the knot", "thread", "material", Holds(untied, no_knot, ["rope"]), on=rope, after=taken)
    open_ = Holds(clear, "the rope, seen from straight above, nowhere crosses itself", ["rope"]), Lying(rope)
    laid = stage("lay the rope out", "place", "material", *open_, on=rope, after=freed, lasting=True)
    text = (
        f"Untie the {kind} knot, and leave the rope lying so that it does not cross itself. The rope is 1 cm thick. "
        "One end is fixed to the table under a steel cap; the free end is yellow."
    )
    return Goal(text, [taken, freed, laid], [passed_through(rope), dropped(rope)])


def _laid_out(kind: str, draw: Draw) -> Array:
    """A closed knot, cut at the tip of a lobe, with a tail drawn out from each cut end; then placed on the table."""
    cut = {"overhand": 0.5, "figure-eight": 0.3, "double overhand": 0.2}[kind]
    t = np.linspace(cut, math.tau - cut, 400)
    flat, height = {
        "overhand": (0.027 * (np.exp(-1j * t) + 2 * np.exp(2j * t)), np.sin(3 * t)),
        "figure-eight": (0.025 * (1.3 * np.exp(1j * t) + 2 * np.exp(3j * t)), np.tanh(3 * np.sin(4 * t))),
        "double overhand": (0.027 * (2.6 + np.cos(5 * t)) * np.exp(2j * t), np.sin(5 * t)),
    }[kind]
    flat = flat * draw.uniform(0.95, 1.1) + flat.conj() * draw.uniform(0, 0.1) * np.exp(1j * draw.heading())
    fixed = _tail(flat[1], flat[0], 0.16, draw.uniform(1.6, 2.0))
    free = _tail(flat[-2], flat[-1], draw.uniform(0.1, 0.14), -draw.uniform(1.2, 2.0))
    flat = np.concatenate([fixed[::-1], flat, free])
    flat *= abs(flat[0]) / flat[0] * np.exp(1j * (math.pi / 2 + draw.around(0, 0.3)))  # The fixed end is toward +y.
    flat += complex(draw.around(0.46, 0.04), draw.around(0.3, 0.04))
    lift = np.pad(0.011 * (1 + draw.choice(-1, 1) * height), len(free), "linear_ramp")
    return np.column_stack([flat.real, draw.choice(-1, 1) * flat.imag, lift])


def _tail(before: complex, start: complex, length: float, bend: float) -> Array:
    """It goes on from two points, turning to the left by `bend`, mostly at first."""
    headings = np.angle(start - before) + bend * (1 - np.linspace(1, 0, 40) ** 3)
    return start + np.cumsum(np.exp(1j * headings)) * length / 40
