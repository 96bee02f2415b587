"""Scores for words, documents, queries and snippets, all on the judges' scale of 1 to 5."""
