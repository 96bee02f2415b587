"""What `rerank serve` answers. See docs/server.md."""
