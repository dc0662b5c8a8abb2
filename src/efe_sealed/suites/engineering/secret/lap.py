from typing import Any

from efe_sim.kit import Draw


def plant(draw: Draw, level: str) -> dict[str, Any]:
    trim = draw.choice(-1, 1) * draw.uniform(0.02, 0.04)
    if level == "dusty":
        return {"grip": draw.uniform(0.44, 0.5), "delay": draw.uniform(0.1, 0.16), "trim": trim}
    return {"grip": draw.uniform(0.31, 0.35), "delay": draw.uniform(0.18, 0.26), "trim": trim}
