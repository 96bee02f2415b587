"""The speed benchmark: `python -m eval.speed`. It needs Linux, the research data, and `uv sync --all-groups`."""
