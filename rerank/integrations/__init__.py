"""Thin layers over the library for other tools: Pyserini, PyTerrier, scikit-learn and Dask."""
