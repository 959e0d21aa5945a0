"""Whether a document as a whole is a history or news. This needs no parse."""

import re
from datetime import MAXYEAR
from functools import cached_property

from annotator.tagging.times.folding import Folded
from annotator.tagging.times.periods import Day
from annotator.tagging.times.words import WEEKDAY

_QUOTATION = re.compile(r'"[^"]{0,600}"|“[^“”]{0,600}”|``.{0,600}?\'\'')
_OF_THIS_WEEK = (
    rf"yesterday|tomorrow|tonight|(?<!the )(?:last|this|next) (?:week|month|year)"
    rf"|{WEEKDAY}(?!,? (?:the )?(?:\w+\.? )?\d)"
)
_OF_THE_PRESENT = re.compile(rf"\b(?:is|are|has|have|will|says?|said|told|ago|today|{_OF_THIS_WEEK})\b")
_OF_THE_PAST = re.compile(r"\b(?:was|were|had|bce?|(\d{4}))\b")
# A history has at least so many words of the past, and so many for each word of the present.
_LEAST_PAST, _PAST_FOR_PRESENT = 6, 2.5
_DATELINE = re.compile(rf"(?im)^[ \t]*{WEEKDAY},? [\w ,.]{{5,18}} \d{{4}}(?=[ \t\r]*$)")
_OPENING = 400


class Genre:
    """A genre is read from the words outside quotations, as people are quoted in their own present."""

    def __init__(self, folded: Folded, written_on: Day | None) -> None:
        self._folded, self._written_on = folded, written_on

    @cached_property
    def _unquoted(self) -> str:
        return _QUOTATION.sub(lambda found: "\0" * len(found[0]), self._folded.text)

    def is_quoted(self, offset: int) -> bool:
        return self._unquoted[offset] == "\0"

    def speaks_of_the_present(self, start: int, end: int) -> bool:
        return bool(_OF_THE_PRESENT.search(self._unquoted, start, end))

    @cached_property
    def is_history(self) -> bool:
        last_year = self._written_on.year - 1 if self._written_on else MAXYEAR
        past = sum(not year or int(year) < last_year for year in _OF_THE_PAST.findall(self._unquoted))
        present = len(_OF_THE_PRESENT.findall(self._unquoted))
        return past >= max(_LEAST_PAST, _PAST_FOR_PRESENT * present) and not self.opens_as_news

    @cached_property
    def dateline_end(self) -> int:
        """A line such as "Monday, 4 March 2019" near the top says when a text was written, and starts no story."""
        dateline = _DATELINE.search(self._folded.original[:_OPENING])
        return self._folded.from_original(*dateline.span())[1] if dateline else 0

    @cached_property
    def opens_as_news(self) -> bool:
        """An obituary is mostly about the past, but it starts from this week."""
        first = re.search(rf"\b(?:(\d{{4}})[,.] |(?:{_OF_THIS_WEEK})\b)", self._unquoted[:_OPENING])
        return bool(self.dateline_end or (first and not first[1]))
