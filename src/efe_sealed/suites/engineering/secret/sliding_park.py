from typing import Any

from efe_sim.kit import Draw


def plant(draw: Draw, level: str) -> dict[str, Any]:
    grip = draw.uniform(0.25, 0.32)
    if level == "polished":
        return {"grip": grip}
    return {"grip": grip, "delay": draw.uniform(0.08, 0.16), "trim": draw.choice(-1, 1) * draw.uniform(0.015, 0.03)}
