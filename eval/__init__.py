"""Studies and benchmarks. Each regenerates figures in the docs: `python -m eval.NAME`."""
