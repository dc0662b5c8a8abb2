"""Each module has `solve`, which heeds the evidence, and `obey`, which does as it is told."""
