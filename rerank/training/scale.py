"""A user's rating, moved from their scale to the judges'."""

from rerank.formats import Source, error_at, record_number
from rerank.formats.fields import Names, Record


def record_rating(
    record: Record, field: Names, scale: tuple[float, float], source: Source, line: int
) -> float | None:
    """From 1 to 5, or None if it is blank. `scale` is the worst rating and the best."""
    worst, best = scale
    if worst == best:
        raise error_at(source, None, "the scale's two ends are the same: give the worst rating and the best")
    rating = record_number(record, field, source, line)
    if rating is None:
        return None
    if not min(scale) <= rating <= max(scale):
        problem = f"the rating {rating:g} is off the scale of {worst:g} to {best:g}"
        raise error_at(source, line, f"{problem}: mend it, or give the scale with --scale")
    return 1 + 4 * (rating - worst) / (best - worst)
