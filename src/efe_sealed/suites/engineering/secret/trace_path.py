from typing import Any

from efe_sim.kit import Draw


def plant(draw: Draw, level: str) -> dict[str, Any]:
    scale = 1.0 if level == "payload" else 2.0
    friction = [scale * draw.uniform(0.5, 1) * most for most in (1.2, 1.2, 1.2, 1.2, 0.4, 0.4, 0.2)]
    late = 0.0 if level == "payload" else draw.choice(0.04, 0.06)
    return {"payload": draw.uniform(1, 2.2), "friction": friction, "delay": late}
