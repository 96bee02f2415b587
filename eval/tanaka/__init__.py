"""The studies of Tanaka et al. (2013), run on this project's data. docs/tanaka.md gives the results."""
