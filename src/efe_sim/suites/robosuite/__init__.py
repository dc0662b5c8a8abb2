"""Tasks of robosuite (Zhu et al., 2020; MIT licence), from the `robosuite` package."""

import efe_sim.ports.robosuite  # noqa: F401  # It imports robosuite in the way that the runtime allows.
