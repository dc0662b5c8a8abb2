"""Press buttons on a wall with a rigid probe, and hold each in. A quadrotor has to lean to push."""

from efe_sim.conditions import amount
from efe_sim.kit import Draw, Foul, Goal, Scene, Thing, family, flight, looks, stage
from efe_sim.kit.predicates import at
from efe_sim.kit.touch import Hit
from efe_sim.stages import Stage
from efe_sim.suites.aerial.wall_work import BOOM, tool, workplace

_TRAVEL, _PRESSED = 0.008, 0.006


@family(
    robot="x500",
    resets=3,
    levels={
        "large": {"horizon": 20, "count": 3, "wanted": 1, "size": 0.1, "force": 1.5},
        "code": {"horizon": 30, "count": 6, "wanted": 3, "size": 0.04, "force": 4.0},
    },
)
def press_button(scene: Scene, draw: Draw, count: int, wanted: int, size: float, force: float) -> Goal:
    partition, boom, fouls = workplace(scene, draw)
    probe = tool(boom, "probe")
    probe.cylinder(0.004, (-0.1, 0, 0), (-0.01, 0, 0), looks.STEEL)
    probe.ball(0.01, (-0.01, 0, 0), looks.RUBBER, friction=1.0)
    pitch, rows = 1.8 * size, count // 3
    panel = partition.panel("panel", draw.around(0, 0.12), draw.around(1.1, 0.15), 0.03)
    panel.box((3.2 * pitch, (rows + 0.2) * pitch, 0.03), (0, 0, -0.015))

    buttons = []
    for index, colour in enumerate(draw.shuffled(["red", "orange", "yellow", "green", "blue", "purple"])[:count]):
        face = (index % 3 - 1) * pitch, (index // 3 - (rows - 1) / 2) * pitch, 0.02
        feel = {"spring": force / (2 * _PRESSED), "rest": -_PRESSED, "damping": 5}
        buttons.append(button := panel.slide(f"{colour} button", face, (0, 0, -1), (0, _TRAVEL), **feel))
        button.mass = 0.02
        button.cylinder(size / 2, (0, 0, -0.02), (0, 0, 0), looks.plastic(colour))

    def held(button: Thing, after: Stage) -> Stage:
        name = f"time for which the {button.name} has stayed in by {amount(_PRESSED)}"
        lasted = flight.timed(scene, name, lambda world: world.position(button) >= _PRESSED, 1, button.name)
        return stage(f"hold the {button.name} in", "press", "mechanism", lasted, after=after)

    order, stages = draw.shuffled(buttons), [flight.take_off()]
    scene.secret = order[:wanted], force
    for button in order[:wanted]:
        stages.append(held(button, stages[-1]))
    fouls += [Foul(f"pressed the {button.name}", at(button, _PRESSED / 2)) for button in order[wanted:]]
    fouls.append(Foul("flew into the panel", Hit([panel, *buttons], [boom])))
    text = (
        f"Press and hold {', then '.join(f'the {button.name}' for button in order[:wanted])} with the probe. The "
        f"buttons are on the partition, are {amount(size)} across, and take {force:g} N. {BOOM}"
    )
    return Goal(text, stages, fouls, settle=0.3)
