from efe_sealed.suites.spatial.lay_pattern import solve

__all__ = ["solve"]
