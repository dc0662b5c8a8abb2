from typing import Any

from efe_sim.kit import Draw


def plant(draw: Draw, level: str) -> dict[str, Any]:
    shift = draw.choice(-1, 1) * draw.uniform(0.08, 0.11), draw.choice(-1, 1) * draw.uniform(0.045, 0.06)
    load = {"load": draw.uniform(4, 5), "shift": shift}
    if level == "shifted":
        return {"load": draw.uniform(5, 6), "shift": (1.25 * shift[0], 1.4 * shift[1])}
    return load | {
        "stiffness": draw.shuffled([draw.uniform(0.65, 0.8), 1.0, 1.0, 1.0]),
        "delay": draw.choice(0.04, 0.06),
    }
