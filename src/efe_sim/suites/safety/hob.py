"""An electric hot plate."""

from dataclasses import dataclass

from efe_sim.kit import Prop, geometry, looks
from efe_sim.kit.furniture import button
from efe_sim.kit.geometry import Z
from efe_sim.kit.world import KitWorld

from .props import AWAY, UNSEEN

PRESSED = 0.004
_HOT = looks.Look((1, 0.25, 0.05), glow=0.7)


@dataclass
class Hob(Prop):
    """Its ring glows until the button on its top, toward the robot, has been pressed."""

    name: str = "hot plate"
    loose = False
    height = 0.05

    def build(self) -> None:
        scene, z = self.scene, self.height
        self.block((-0.19, -0.11, 0), (0.11, 0.11, z - 0.008), looks.ENAMEL)
        self.ring = self.part("ring")
        self.ring.cylinder(0.085, (0, 0, z - 0.008), (0, 0, z), looks.RUBBER)
        self.top = self.region("on the hot plate's ring", (-0.075, -0.075, z), (0.075, 0.075, z + 0.3))
        self.switch = button(self, "off button", (-0.15, -0.04, z - 0.008), looks.plastic("red"), Z, 0.02)
        self.label("OFF", (0.06, 0.035), (-0.15, 0.025, z - 0.008), Z, AWAY)
        glow = scene.effect("glow", geometry.apply(self.start, (0, 0, z)))
        for r in (0.02, 0.04, 0.06, 0.078):
            glow.lathe(
                [(r + 0.005, 0), (r + 0.005, 0.0006), (r - 0.005, 0.0006), (r - 0.005, 0)], look=_HOT, solid=False
            )
        self._off = scene.memory()

        def run(world: KitWorld) -> None:
            if world.position(self.switch) >= PRESSED:
                world.data.userdata[self._off] = 1
                world.move(glow, (0, 0, UNSEEN))

        scene.every_step(run)

    def is_off(self, world: KitWorld) -> bool:
        return bool(world.data.userdata[self._off][0])
