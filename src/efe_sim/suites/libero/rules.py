"""A problem's BDDL goal as conditions. Each restates one of upstream's predicates, and a test holds the two equal."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from efe_sim.conditions import Between, Beyond, Condition, Near, Touching, amount
from efe_sim.ports.world import body, joint, site
from efe_sim.suites.libero.world import LiberoWorld
from efe_sim.world import Array, Reading

# By the end of a region's name in BDDL: our name for it, and where its centre is.
_REGIONS = {
    "basket_1_contain_region": ("basket's inside", "on the basket's axis"),
    "cabinet_1_top_region": ("top drawer's inside", "in the middle of that drawer"),
    "cabinet_1_bottom_region": ("bottom drawer's inside", "in the middle of that drawer"),
    "heating_region": ("microwave's inside", "in the middle of the microwave's body"),
    "back_contain_region": ("back compartment", "in the middle compartment on the side nearer the robot"),
    "cook_region": ("burner", "in the middle of the stove's plate"),
    "top_side": ("cabinet's top", "in its middle"),
    "rack_1_top_region": ("rack's upper lip", "halfway along the low edge of the upper board"),
    "stove_front_region": ("zone in front of the stove", "at x = {0:.3g}, y = {1:.3g}"),
    "plate_right_region": ("zone to the right of the plate", "at x = {0:.3g}, y = {1:.3g}"),
}


@dataclass(frozen=True)
class InZone:
    """A point is in a box about a region's centre. The quantity `limits` has the box's axes, low and high corners."""

    point: str
    region: str
    text: str
    unit = "m"

    @property
    def names(self) -> Sequence[str]:
        return self.point, self.region

    def margin(self, now: Reading, start: Reading) -> float:
        *axes, low, high = np.reshape(now.quantities[f"{self.region}'s limits"], (5, 3))
        offset = np.dot(axes, np.subtract(now.quantities[self.point], now.quantities[self.region]))
        return float(min(*(offset - low), *(high - offset)))


@dataclass(frozen=True)
class Clause:
    """One predicate of the goal."""

    type: str  # Of its stage.
    thing: str  # What has to be moved or worked.
    conditions: Sequence[Condition]
    target: str = ""  # The thing or region that it has to come to.
    joint: str = ""  # The joint that it is about, or that the region moves with.
    notes: Sequence[str] = field(default=(), compare=False)


def clauses(world: LiberoWorld) -> list[Clause]:
    """In an order in which they can be done. The world is given the quantities that they need."""
    found = [_clause(world, *predicate) for predicate in world.problem.parsed["goal_state"]]
    return sorted(found, key=lambda clause: clause.type == "close")


def _clause(world: LiberoWorld, predicate: str, subject: str, target: str = "") -> Clause:
    if not target:
        return _mechanism(world, predicate, subject)
    thing = world.problem.name(subject)
    if target in world.sim.object_sites_dict:
        return _in_region(world, predicate, thing, target)
    other = world.problem.name(target)
    conditions: list[Condition] = [Near(thing, other, 0.03, "xy"), Beyond(thing, other, "+z"), Touching(thing, other)]
    return Clause("place", thing, conditions, other, notes=[_origin(world, thing), _origin(world, other)])


def _mechanism(world: LiberoWorld, predicate: str, subject: str) -> Clause:
    env = world.sim
    part = env.get_object(subject)
    whole = env.get_object(getattr(part, "parent_name", subject))
    thing, ranges, (name,) = world.problem.name(whole.name), whole.object_properties["articulation"], part.joints
    if predicate == "turnon":
        world.measures["knob's turn"] = joint(name)
        condition = Between("knob's turn", min(ranges["default_turnon_ranges"]), unit="rad", of=thing)
        note = "The stove's knob turns anticlockwise, as seen from above, from 0 when it is off."
        return Clause("switch", thing, [condition], joint=name, notes=[note])
    quantity, unit = ("door's opening", "rad") if part is whole else (f"{name.split('_')[-2]} drawer's travel", "m")
    world.measures[quantity] = joint(name, -1)
    if predicate == "open":
        condition = Between(quantity, low=-max(ranges["default_open_ranges"]), unit=unit, of=thing)
    else:
        condition = Between(quantity, high=0 - min(ranges["default_close_ranges"]), unit=unit, of=thing)
    return Clause(predicate, thing, [condition], joint=name, notes=[f"The {quantity} is 0 when it is shut."])


def _in_region(world: LiberoWorld, predicate: str, thing: str, name: str) -> Clause:
    zone = world.sim.object_sites_dict[name]
    region, where = next(words for end, words in _REGIONS.items() if name.endswith(end))
    size, frame = np.array(zone.size), world.data.site(name)

    def limits(_: Any) -> list[float]:
        turn = frame.xmat.reshape(3, 3)
        if predicate == "on":
            return np.concatenate([turn, size * (-1, -1, 1) - (0, 0, 0.005), np.add(size, (0, 0, 0.1))], None).tolist()
        half = np.abs(turn @ size)
        return np.concatenate([np.eye(3), -half - (0, 0, 0.01), half], None).tolist()

    world.measures |= {region: site(name), f"{region}'s limits": limits}
    *axes, low, high = np.reshape(limits(world), (5, 3))
    spans = [_span(*each) for each in zip(axes, low, high, strict=True)]
    text = f"the {thing}'s offset from the centre of the {region} is {spans[0]}, {spans[1]}, and {spans[2]}"
    conditions: list[Condition] = [InZone(thing, region, text)]
    if predicate == "on" and zone.parent_name:
        conditions.append(Touching(thing, world.problem.name(zone.parent_name)))
    notes = [
        _origin(world, thing),
        f"The centre of the {region} is {where.format(*frame.xpos)}, at z = {frame.xpos[2]:.3f}.",
    ]
    if zone.parent_name in world.sim.objects_dict:
        notes.append("Its limits are for the basket as it stands; they narrow along one axis if the basket is turned.")
    kind = "put in" if predicate == "in" else "push" if world.problem.sentence.startswith("Push") else "place"
    return Clause(kind, thing, conditions, region, "".join(zone.joints or ()), notes)


def _span(axis: Array, low: float, high: float) -> str:
    nearest = int(np.abs(axis).argmax())
    along = "xyz"[nearest] if abs(axis[nearest]) > 0.999 else "({:.2g}, {:.2g}, {:.2g})".format(*axis.round(2) + 0)
    if low == -high:
        return f"at most {amount(round(high, 3))} along {along}"
    return f"from {amount(round(low, 3))} to {amount(round(high, 3))} along {along}"


def _origin(world: LiberoWorld, thing: str) -> str:
    world.measures[thing] = body(world.model.body(world.bodies[thing]).name)
    height = round(world.data.xpos[world.bodies[thing], 2] - world.extent(thing)[0][2], 3)
    place = f"on its axis, {amount(height)} above its base" if height > 0.004 else "at the centre of its base"
    return f"The {thing}'s position is {place}."
