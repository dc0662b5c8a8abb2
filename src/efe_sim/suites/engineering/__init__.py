"""Sim-to-sim transfer. The agent has a nominal simulator, and in `/app/nominal` a controller that succeeds on it. The
"real" robot is a second simulation, whose figures are drawn from the seed by sealed code. The agent may
[deploy](../client.md#deployments) three controllers on it; its last answer must then pass every unseen start.

Each level is another kind of plant, and the instruction does not say which. All readings are noisy, on both plants.
Each reference is a sensor solution: it learns the plant from three deployments' telemetry alone.
"""
