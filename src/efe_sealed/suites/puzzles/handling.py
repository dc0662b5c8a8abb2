"""Takes hold of a piece so that the arm can follow a whole way with it, and steers the piece itself along that way."""

from collections.abc import Collection, Sequence

import numpy as np
from scipy import sparse

from efe_sealed.skills import Pilot, StuckError
from efe_sealed.skills.mover import Via
from efe_sim.kit import geometry
from efe_sim.kit.things import Thing
from efe_sim.world import Array


class Solver(Pilot):
    def take(self, piece: Thing, way: Sequence[Array], grasps: Sequence[Array] = (), opening: float = 0.5) -> None:
        """`way` is the poses that the piece will pass. By default it is held by its handle."""
        self.grip(opening)
        back, from_here = geometry.pose((0, 0, -0.05)), np.linalg.inv(self.world.pose(piece))
        options = [
            [Via(grasp @ back), Via(grasp), *(Via(pose @ from_here @ grasp) for pose in way)]
            for grasp in grasps or self.grasps(piece)
        ]
        self.run(self.reach(options, [piece], rounds=12)[0])
        self.wait(0.2)
        self.grip(0)
        self.carried[piece.name] = self.arm.thing

    def steer(self, piece: Thing, way: Sequence[Array], among: Collection[Thing], speed: float = 0.05) -> None:
        """From where it sits in the hand now, so that a slip on an earlier way does no harm."""
        hold = np.linalg.inv(self.world.pose(piece)) @ self.tool
        self.pace = 0.7
        self.along(*(pose @ hold for pose in way), touch=among, speed=speed)
        self.pace = 1.0

    def lay_in_tray(self, piece: Thing, lying: bool = False) -> None:
        """As it is held, but for its heading; or leaning, so that it falls along the tray's diagonal."""
        tray, poses = self.world["tray"], []
        held = resting = self.world.pose(piece)
        if lying:
            foot = geometry.pose((0, 0, -piece.outline[:, 2].min()))
            held, resting = (geometry.pose(quat=geometry.turn(geometry.X, lean)) @ foot for lean in (0.8, np.pi / 2))
        for angle in np.radians(np.arange(45, 405, 90 if lying else 45)):
            turn = geometry.pose(quat=geometry.turn(geometry.Z, angle))
            pose, spread = turn @ held, geometry.apply(turn @ resting, piece.outline)[:, :2]
            lowest = geometry.apply(pose, piece.outline)[:, 2].min()
            under = np.append((spread.min(axis=0) + spread.max(axis=0)) / 2, lowest - 0.003)
            poses.append(geometry.pose(geometry.apply(self.world.pose(tray), tray.inside.floor) - under) @ pose)
        self.place(piece, poses, [(0, 0, 0.08)], opening=0.5)
        self.wait(2)


def corners[Cell: tuple[int, ...]](way: Sequence[Cell]) -> list[Cell]:
    """Where a way through a grid turns, and its end."""
    steps = np.diff(way, axis=0)
    return [cell for cell, turns in zip(way[1:], [*np.diff(steps, axis=0).any(axis=1), True], strict=True) if turns]


def roomiest(room: Array, start: tuple[int, ...], ends: tuple[int | slice, ...], least: float) -> Array:
    """The cells of a way through a grid of clearances that keeps well clear, and never has less than `least`."""
    free = room > least
    nodes = np.cumsum(free).reshape(free.shape) - 1
    froms, tos, costs = [], [], []
    for axis in range(room.ndim):
        numbers, clear = np.moveaxis(nodes, axis, 0), np.moveaxis(room, axis, 0)
        narrowest = np.minimum(clear[:-1], clear[1:])
        froms.append(numbers[:-1][joined := narrowest > least])
        tos.append(numbers[1:][joined])
        costs.append(1 + (0.004 / narrowest[joined]) ** 4)
    graph = sparse.csr_array((np.hstack(costs), (np.hstack(froms), np.hstack(tos))), (free.sum(),) * 2)
    far, onward, _ = sparse.csgraph.dijkstra(graph, False, np.ravel(nodes[ends]), True, min_only=True)
    found = [nodes[start]]
    if not free[start] or np.isinf(far[found[0]]):
        raise StuckError("the piece has no way out")
    while far[found[-1]]:
        found.append(onward[found[-1]])
    return np.argwhere(free)[found]
