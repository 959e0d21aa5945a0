"""Saying how far mining has got, for every command that mines."""

import time
from typing import TYPE_CHECKING

from annotator.cli.output import tell
from annotator.markers.pairs import MARKERS
from annotator.timeml.wording import count

if TYPE_CHECKING:
    from annotator.markers.mining import Summary

_SECONDS_BETWEEN_REPORTS = 5


class MiningProgress:
    """A line now and then, which suits a log file as well as a terminal. It also names the files passed over."""

    def __init__(self) -> None:
        self.last = time.monotonic()
        self.told = 0

    def __call__(self, summary: "Summary") -> None:
        for message in summary.passed_over[self.told :]:
            tell(message)
            self.told += 1
        if time.monotonic() - self.last > _SECONDS_BETWEEN_REPORTS:
            self.last = time.monotonic()
            tell(f"{amounts(summary)} so far")


def amounts(summary: "Summary") -> str:
    pairs = sum(summary.counts[marker] for marker in MARKERS)
    return f"{count(pairs, 'pair')} from {count(summary.counts['words'], 'word')}"
