"""The only code that knows Pyserini and the JVM."""
