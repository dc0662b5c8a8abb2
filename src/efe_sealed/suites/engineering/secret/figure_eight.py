from typing import Any

from efe_sim.kit import Draw


def plant(draw: Draw, level: str) -> dict[str, Any]:
    if level == "steady":
        wind = [draw.choice(-1, 1) * draw.uniform(1, 2) for _ in "xy"]
        return {"mass": draw.uniform(1.05, 1.2), "drag": draw.uniform(1.2, 1.6), "wind": wind}
    return {
        "mass": draw.uniform(1.03, 1.1),
        "drag": draw.uniform(1.1, 1.3),
        "delay": 0.01,
        "wind": (0.0, draw.choice(-1, 1) * draw.uniform(2.2, 3)),
        "jet": (draw.uniform(0.1, 0.5), draw.uniform(0.22, 0.3)),
    }
