"""Text as flat arrays: words, sentences and paragraphs, with offsets."""
