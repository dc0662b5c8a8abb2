"""The table of tasks. Texts, rules and stages come from each task's BDDL file."""

from dataclasses import dataclass, replace
from typing import Any, Self

from efe_sim.conditions import All
from efe_sim.ports.table import Port, picked_up
from efe_sim.stages import Stage
from efe_sim.suites.libero import events
from efe_sim.suites.libero.problems import Problem, problem
from efe_sim.suites.libero.rules import Clause, clauses
from efe_sim.suites.libero.world import LiberoWorld

_SPATIAL = (
    *("between-plate-ramekin", "from-table-center", "in-top-drawer", "next-to-cookie-box", "next-to-plate"),
    *("next-to-ramekin", "on-cookie-box", "on-ramekin", "on-stove", "on-wooden-cabinet"),
)
_OBJECTS = (
    *("alphabet-soup", "bbq-sauce", "butter", "chocolate-pudding", "cream-cheese", "ketchup", "milk", "orange-juice"),
    *("salad-dressing", "tomato-sauce"),
)
_GOALS = (
    *("open-middle-drawer", "open-top-drawer-bowl-inside", "push-plate", "bowl-on-plate", "bowl-on-stove"),
    *("bowl-on-top-of-cabinet", "cream-cheese-in-bowl", "wine-bottle-on-rack", "wine-bottle-on-top-of-cabinet"),
    "turn-on-stove",
)
_LONG = (
    *("turn-on-stove-moka-pot", "bowl-in-bottom-drawer", "mug-in-microwave", "both-moka-pots", "soup-and-cream-cheese"),
    *("soup-and-tomato-sauce", "cheese-and-butter", "mug-on-left-plate", "mug-and-chocolate-pudding", "book-in-caddy"),
)


def _found(suite: str, name: str, first: str = "*", last: str = "*") -> Problem:
    """The one problem whose file has the name's words in order."""
    return problem(suite, first + name.replace("-", "_*") + last)


_PROBLEMS = {
    **{
        f"spatial.{name}": problem("spatial", f"*bowl_{name.replace('-', '_*')}*_and_place_it_on_the_plate")
        for name in _SPATIAL
    },
    **{f"object.{name}": _found("object", name) for name in _OBJECTS},
    **{f"goal-{name}": _found("goal", name) for name in _GOALS},
    **{f"long-{name}": _found("10", name) for name in _LONG},
}
_BOWL, _MUG = "black bowl", "white mug"
_EVENTS: dict[str, tuple[str, events.Change]] = {
    "object-moves.milk": ("object.milk", events.ObjectMoves("milk")),
    "object-moves.bowl": ("goal-bowl-on-stove", events.ObjectMoves(_BOWL)),
    "object-moves.moka-pot": ("long-turn-on-stove-moka-pot", events.ObjectMoves("moka pot")),
    "target-moves.basket": ("object.ketchup", events.TargetMoves("ketchup", target="basket")),
    "target-moves.plate": ("spatial.on-stove", events.TargetMoves(_BOWL, target="plate")),
    "target-moves.bowl": ("goal-cream-cheese-in-bowl", events.TargetMoves("cream cheese", target=_BOWL)),
    "obstacle.bowl": ("spatial.next-to-plate", events.Obstacle(_BOWL, "chocolate_pudding", target="plate")),
    "obstacle.mug": ("long-mug-and-chocolate-pudding", events.Obstacle(_MUG, "butter", target="plate")),
    "distractor.butter": ("object.butter", events.Distractor("butter", "butter")),
    "distractor.soup": ("long-soup-and-cream-cheese", events.Distractor("alphabet soup", "alphabet_soup")),
    "light-changes.mugs": ("long-mug-on-left-plate", events.LightChanges(_MUG)),
    "light-changes.cans": ("long-soup-and-tomato-sauce", events.LightChanges("alphabet soup")),
    "cameras-move.bowl": ("spatial.on-ramekin", events.CamerasMove(_BOWL)),
    "cameras-move.book": ("long-book-in-caddy", events.CamerasMove("black book")),
}


@dataclass(frozen=True, kw_only=True)
class Libero(Port):
    problem: Problem
    event: events.Change | None
    robot: str = "panda"
    robot_type: str = "single arm"
    not_blind: str = "upstream varies positions by little more than its tolerances"

    def world(self, seed: int) -> LiberoWorld:
        return LiberoWorld(self.problem, seed, self.event)

    def drawn(self, world: Any) -> Self:
        goal = clauses(world)
        start = world.read()
        stages = [stage for clause in goal for stage in _stages(clause)]
        *before, last = [stage for stage in stages if stage.condition.margin(start, start) < 0]
        notes = [note for clause in goal for note in clause.notes]
        if {"left", "right"} & set(self.text.split()):
            notes.insert(0, "Left is -y and right is +y, as the front camera sees them.")
        if self.event:
            notes.insert(0, f"Once during the episode, without warning, {self.event.text}.")
        rule = All(*(condition for clause in goal for condition in clause.conditions))
        text = " ".join([self.text, *dict.fromkeys(notes)])
        return replace(
            self, text=text, rule=rule, before=before, type=last.type, category=last.category, contact=last.contact
        )


def _stages(clause: Clause) -> list[Stage]:
    name, category = f"{clause.type}: {clause.thing}", "relation" if clause.target else "mechanism"
    done = Stage(name, clause.type, category, All(*clause.conditions), contact=("gripper", clause.thing))
    carried = clause.type in ("place", "put in")
    return [replace(picked_up(clause.thing), name=f"pick up: {clause.thing}"), done] if carried else [done]


def _port(name: str, plain: str, event: events.Change | None = None) -> Libero:
    horizon = (45.0 if plain.startswith("long") or "inside" in plain else 30.0) + (15 if event else 0)
    source = _PROBLEMS[plain]
    return Libero(name, source.sentence, "place", All(), horizon=horizon, problem=source, event=event)


PORTS = {name: _port(name, name) for name in _PROBLEMS} | {name: _port(name, *row) for name, row in _EVENTS.items()}
TASKS = [port.task() for port in PORTS.values()]
