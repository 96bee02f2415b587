"""The HTTP API and the judging tool, each with its page. Serving either needs the `web` extra."""
