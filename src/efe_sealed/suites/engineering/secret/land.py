from typing import Any

from efe_sim.kit import Draw


def plant(draw: Draw, level: str) -> dict[str, Any]:
    if level == "heavy":
        return {"mass": draw.uniform(1.1, 1.25), "cushion": draw.uniform(0.12, 0.25)}
    return {
        "mass": draw.uniform(1.03, 1.08),
        "cushion": draw.uniform(0.15, 0.3),
        "strengths": draw.shuffled([draw.uniform(0.88, 0.93), 1.0, 1.0, 1.0]),
        "delay": draw.choice(0.01, 0.02),
    }
