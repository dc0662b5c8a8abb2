from typing import Any

from efe_sim.kit import Draw


def plant(draw: Draw, level: str) -> dict[str, Any]:
    mass, soft = draw.uniform(0.5, 0.8), draw.uniform(0.5, 1.2)
    if level == "soft":
        return {"mass": mass, "stiffness": (soft, soft)}
    return {"mass": mass, "stiffness": (soft, draw.uniform(2.2, 3)), "twist": draw.choice(-1, 1) * draw.uniform(0.5, 1)}
