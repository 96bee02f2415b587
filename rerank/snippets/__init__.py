"""Query-biased snippets."""
