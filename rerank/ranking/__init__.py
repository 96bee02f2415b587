"""From a first stage's candidates to the final order."""
