"""What ports of other benchmarks share. Only `world` and `tools` import MuJoCo."""
