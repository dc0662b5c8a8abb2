"""Fly through coloured gates in a stated order, and land where the flight began."""

import math
from dataclasses import dataclass

import numpy as np

from efe_sim.conditions import Touching, amount
from efe_sim.kit import Draw, Foul, Goal, Prop, Scene, family, flight, looks, stage
from efe_sim.kit.geometry import X
from efe_sim.kit.predicates import frame
from efe_sim.kit.touch import Hit
from efe_sim.kit.world import KitWorld
from efe_sim.stages import Stage
from efe_sim.world import Reading

_BAR = 0.04


@dataclass
class Gate(Prop):
    """A square frame across its x, on a post."""

    name: str
    colour: str
    opening: float
    height: float  # Of the middle of its opening.
    loose = False

    def build(self) -> None:
        out, side, paint = (self.opening + _BAR) / 2, self.opening + 2 * _BAR, looks.plastic(self.colour)
        for sign in (-1, 1):
            self.box((_BAR, side, _BAR), (0, 0, self.height + sign * out), paint)
            self.box((_BAR, _BAR, self.opening), (0, sign * out, self.height), paint)
        self.cylinder(0.015, (0, 0, 0), (0, 0, self.height - side / 2), looks.STEEL)
        self.cylinder(0.15, (0, 0, 0), (0, 0, 0.02), looks.RUBBER)


class Through:
    """The robot's centre has crossed a gate's plane within its opening, during the last step."""

    def __init__(self, gate: Gate) -> None:
        self._gate, self.names = gate, (gate.name,)
        self.text = f"the robot's centre passes through the opening of the {gate.name}"
        slot = gate.scene.memory().start

        def remember(world: KitWorld) -> None:
            world.data.userdata[slot] = (flight.place(world) - gate.start[:3, 3]) @ gate.start[:3, 0]

        gate.scene.every_step(remember)
        self._before = gate.scene.measure(f"{gate.name}.side", lambda world: world.data.userdata[slot])

    def margin(self, now: Reading, start: Reading) -> float:
        gate = frame(now, self._gate)
        x, y, z = (now.quantities["robot"] - gate[:3, 3]) @ gate[:3, :3] - (0, 0, self._gate.height)
        room = float(self._gate.opening / 2 - max(abs(y), abs(z)))
        return room if x * now.quantities[self._before][0] < 0 else -math.hypot(x, min(room, 0), 1e-6)


@family(
    robot="crazyflie",
    resets=3,
    levels={
        "three": {"robot": "x500", "horizon": 25, "count": 3, "opening": 1.1, "ring": 2.2},
        "five": {"horizon": 16, "count": 5, "opening": 0.4, "ring": 1.5},
        "race": {"horizon": 9.5, "count": 6, "opening": 0.24, "ring": 1.5},
    },
)
def fly_gates(scene: Scene, draw: Draw, count: int, opening: float, ring: float) -> Goal:
    room, way, reach = flight.hall(scene, ring + 1.6, ring + 1.6), draw.choice(-1, 1), ring + 1.4
    pad = flight.launch_pad(scene, (draw.around(-ring, 0.1), draw.around(0, 0.1)))
    middle = (0, 0, 0.5)
    scene.camera(
        "hall", "behind the pad, looking over the course", (-1.3 * reach, -0.5, 0.7 * reach), (-0.4, 0, 0.3), 55
    )
    scene.camera("far", "at the far side, looking back", (0.8 * reach, 1.3 * reach, 0.95 * reach), middle, 52)
    scene.camera("top", "above the course; +x is up and +y is left", (0, 0, 2.0 * reach), (0, 0, 0), 50, X)

    gates = []
    colours = draw.shuffled(["red", "orange", "yellow", "green", "blue", "purple"])[:count]
    for number, colour in enumerate(colours, 1):
        angle, out = math.pi + way * draw.around(number * math.tau / (count + 1), 0.06), draw.around(ring, 0.22)
        gate = Gate(f"{colour} gate", colour, opening, draw.around(0.6 + opening / 2, 0.2))
        at = out * np.array([math.cos(angle), math.sin(angle)])
        gates.append(scene.add(gate, at, angle + way * math.pi / 2 + draw.around(0, 0.25)))

    stages: list[Stage] = []
    for gate in gates:
        stages.append(stage(f"pass the {gate.name}", "navigate", "body", Through(gate), after=stages[-1:]))
    down = Touching("robot", pad.name), flight.idling(scene)
    stages.append(stage("land on the pad", "place", "body", *down, after=stages[-1], lasting=True))
    text = (
        f"Fly through {count} gates, then land on the pad that you start from. Their order is {', '.join(colours)}. "
        f"Each is an upright square with an opening {amount(opening)} wide, and may be passed from either side."
    )
    fouls = [Foul("crashed", Hit([room, room.walls, *gates])), flight.hard_landing("robot", pad, 0.8)]
    return Goal(text, stages, fouls)
