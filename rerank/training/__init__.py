"""Builds everything in rerank/models from the research data, or from a user's own ratings."""
