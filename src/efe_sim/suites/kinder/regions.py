"""Upstream's goals: a thing's centre is in a region, which is the upright box around a site."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from efe_sim.ports.world import Measure
from efe_sim.world import Reading


@dataclass(frozen=True)
class Within:
    thing: str
    region: str
    unit = "m"

    @property
    def text(self) -> str:
        return f"the centre of the {self.thing} is in the {self.region}"

    @property
    def names(self) -> Sequence[str]:
        return self.thing, self.region

    def margin(self, now: Reading, start: Reading) -> float:
        point, box = now.quantities[self.thing], now.quantities[self.region]
        # A robot has only x and y.
        return min(min(at - low, high - at) for at, low, high in zip(point, box, box[3:], strict=False))


def sites(env: Any) -> dict[str, str]:
    """By upstream's name for each thing in its goal, the site of the region that it has to be in."""
    owners, found = {"ground": env._ground_fixture, **env._fixtures_dict, **env._objects_dict}, {}
    for _, thing, name in (goal for goal in env.task_config["goal_state"] if goal[0] == "on"):
        (region,) = owners[env.task_config["regions"][name]["target"]].region_objects[name]
        found[thing] = region.site_element.get("name")
    return found


def bounds(site: str) -> Measure:
    """The least x y z, then the greatest."""

    def measure(world: Any) -> Sequence[float]:
        frame = world.data.site(site)
        half = np.abs(frame.xmat.reshape(3, 3)) @ world.model.site(site).size
        return [*(frame.xpos - half).tolist(), *(frame.xpos + half).tolist()]

    return measure
