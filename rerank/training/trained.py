"""What every trainer gives back."""

from typing import NamedTuple

import numpy as np


class Trained(NamedTuple):
    files: dict[str, dict[str, np.ndarray]]
    """The arrays of each model file, by the name that `Models` loads it under."""
    figures: dict[str, float]
    """The number of examples, and the accuracy under grouped cross-validation."""
