"""Collects labels from judges. See docs/judging.md."""
