from typing import Any

from efe_sim.kit import Draw


def plant(draw: Draw, level: str) -> dict[str, Any]:
    if level == "worn":
        return {"load": draw.uniform(3, 3.6), "drag": draw.uniform(0.35, 0.5)}
    return {"load": draw.uniform(2.2, 3.2), "shift": (draw.around(0, 0.05), 0.0), "slope": draw.uniform(0.045, 0.07)}
