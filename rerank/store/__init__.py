"""Where the ranking reads documents and their signals from."""
