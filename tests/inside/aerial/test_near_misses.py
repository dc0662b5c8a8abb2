"""Each flight is a little wrong, or a cheap trick."""

from functools import partial

from efe_sealed import staging
from efe_sealed.suites.aerial import insert_peg, land_on_rover, sling_load
from efe_sealed.suites.aerial.sensor.autopilot import UP, Autopilot, course, press
from efe_sim.suites.aerial.fly_gates import Gate


def gates(world):
    found = [thing for thing in world.things.values() if isinstance(thing, Gate)]
    return [(gate.start[:3, 3] + gate.height * UP, gate.start[:3, 0]) for gate in found]


def test_gates_in_the_wrong_order_do_not_count():
    verdict = staging.verdict_of("aerial/fly-gates.five", lambda r, world: course(Autopilot(r), gates(world)[::-1]))
    assert (verdict["reward"], verdict["end_reason"], len(verdict["stages"])) == (0, "horizon", 1)


def test_flying_over_a_gate_does_not_count():
    def script(robot, world):
        *first, (middle, normal) = gates(world)
        course(Autopilot(robot), [*first, (middle + 0.35 * UP, normal)])

    verdict = staging.verdict_of("aerial/fly-gates.five", script)
    assert (verdict["reward"], verdict["end_reason"], len(verdict["stages"])) == (0, "horizon", 4)


def test_dropping_onto_the_deck_is_a_foul():
    def script(robot, world):
        pilot = Autopilot(robot)
        pilot.fly(pilot.home + 0.9 * UP, 2)
        pilot.fly(world["course"].course(5) + 0.25 * UP, 3, world["course"].course(5, 1))
        pilot.cut()

    assert staging.verdict_of("aerial/land-on-rover.shuttle", script)["detail"] == "hit the deck hard"
    assert staging.verdict_of("aerial/land-on-rover.shuttle", land_on_rover.solve)["reward"]


def test_a_load_beside_the_target_fails():
    verdict = staging.verdict_of("aerial/sling-load.crate", partial(sling_load.solve, aside=0.12))
    assert (verdict["reward"], verdict["failed_stage"]) == (0, "stand the load on the target")


def test_touching_a_button_without_leaning_on_it_fails():
    def script(robot, world):
        buttons = [button.start[:3, 3] for button in world.secret[0]]
        press(Autopilot(robot, boom=True), buttons, world["panel"].start[:3, 2], 0)

    verdict = staging.verdict_of("aerial/press-button.large", script)
    assert not verdict["reward"] and verdict["failed_stage"].startswith("hold the")


def test_a_peg_half_way_in_fails():
    verdict = staging.verdict_of("aerial/insert-peg.loose", partial(insert_peg.solve, depth=0.025))
    assert (verdict["reward"], verdict["failed_stage"]) == (0, "push the peg home")
