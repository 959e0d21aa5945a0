"""Finding TIMEX3 expressions by rule, and giving them values."""

from annotator.tagging.times.finding import find_times
from annotator.tagging.times.resolving import Reading, read_times, resolve_times

__all__ = ["Reading", "find_times", "read_times", "resolve_times"]
