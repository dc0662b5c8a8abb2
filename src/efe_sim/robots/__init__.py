"""The robot library. An entry is data: where its model comes from, and its maker's limits."""

from efe_sim.robots.arms import ALOHA, FR3, GEN3, PANDA, PANDA_FLANGE, PANDA_FLANGE_PAIR, PANDA_PAIR
from efe_sim.robots.hands import HANDS
from efe_sim.robots.legged import G1, GO1, GO2, H1
from efe_sim.robots.mobile import TIDYBOT, TIDYBOT_PANDA
from efe_sim.robots.robot import Robot
from efe_sim.robots.vehicles import CRAZYFLIE, RACECAR, X500

__all__ = ["ROBOTS", "Robot", "named"]

ROBOTS = {
    robot.name: robot
    for robot in (
        *(PANDA, PANDA_FLANGE, FR3, GEN3),
        *(ALOHA, PANDA_FLANGE_PAIR, PANDA_PAIR),
        *(TIDYBOT, TIDYBOT_PANDA),
        *HANDS,
        *(G1, H1, GO1, GO2),
        *(CRAZYFLIE, X500, RACECAR),
    )
}


def named(name: str | Robot) -> Robot:
    """One of the library's; a suite's own Robot stands for itself."""
    if isinstance(name, Robot):
        return name
    if name not in ROBOTS:
        raise ValueError(f"unknown robot {name!r}; choose from {', '.join(ROBOTS)}")
    return ROBOTS[name]
