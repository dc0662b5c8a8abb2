"""Every family's reference: follow the strokes that made the target."""

from efe_sealed.suites.painting.hand import solve

__all__ = ["solve"]
