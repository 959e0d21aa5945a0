"""Finding TIMEX3 expressions by rule, and giving them values."""

from annotator.tagging.times.finding import find_times
from annotator.tagging.times.resolving import resolve_times

__all__ = ["find_times", "resolve_times"]
