"""Which reference solves which task."""

from functools import partial

from efe_sealed.suites.gymnasium_robotics import adroit, fetch, kitchen, shadow

REFERENCES = {
    "fetch-reach": fetch.reach,
    "fetch-push": fetch.push,
    "fetch-pick-place": fetch.pick_place,
    "fetch-slide": fetch.slide,
    "shadow-reach": shadow.reach,
    "shadow-block-z": shadow.turn,
    "shadow-block": shadow.turn,
    "adroit-door": adroit.door,
    "adroit-hammer": adroit.hammer,
    "adroit-relocate": adroit.relocate,
    "kitchen-complete": partial(kitchen.chores, ("microwave", "kettle", "light switch", "slide cabinet")),
    **{"kitchen-" + part.replace(" ", "-"): partial(kitchen.chores, (part,)) for part in kitchen.CHORES},
}
