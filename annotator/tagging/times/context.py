"""What a time's value can depend on besides its words: the document's date, its clause and earlier times."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from string import ascii_lowercase, ascii_uppercase

from annotator.nlp.tokens import Sentence, Token
from annotator.tagging.times.periods import Unit
from annotator.tagging.times.tense import FUTURE, PAST, UNKNOWN, dates_the_saying, direction_at
from annotator.tagging.times.words import FULL_MONTH
from annotator.timeml.values import period_of

# One character for one, which str.lower does not promise.
_PLAIN = str.maketrans(ascii_uppercase + "’‘\u2010\u2011\u2012–", ascii_lowercase + "''----")
_GAP = re.compile(r"\s{2,}")
_SPACE = re.compile(r"\s+")
_SIGHT = 60
_NUMERIC_DATE = re.compile(r"(?<![\w/.-])(\d\d?)([/.-])(\d\d?)\2(?:\d{4}|\d\d)(?![\w/])")
_WORDED_DATE = re.compile(rf"\b(?:(\d\d?(?:st|nd|rd|th)? ){FULL_MONTH}|{FULL_MONTH} \d\d?(?:st|nd|rd|th)?)\b")
_PRECISIONS = (
    (re.compile(r".{4}-(..-..|W..-\d)(T.*)?"), Unit.DAY),
    (re.compile(r".{4}-W[\dX]{2}(-WE)?"), Unit.WEEK),
    (re.compile(r".{4}-[\dX]{2}"), Unit.MONTH),
    (re.compile(r".{4}-Q."), Unit.QUARTER),
    (re.compile(r"[\dX]{4}(-..)?"), Unit.YEAR),
)


class Folded:
    """The rules see a text in lower case, with single spaces and plain punctuation. This maps offsets both ways."""

    def __init__(self, original: str) -> None:
        self.cased = _SPACE.sub(" ", original)
        self.text = self.cased.translate(_PLAIN)
        self._original, self._folded = [0], [0]
        for gap in _GAP.finditer(original):
            self._folded.append(self._folded[-1] + gap.start() + 1 - self._original[-1])
            self._original.append(gap.end())

    def from_original(self, offset: int) -> int:
        piece = bisect_right(self._original, offset) - 1
        return min(
            [self._folded[piece] + offset - self._original[piece], *self._folded[piece + 1 : piece + 2]]
        )

    def to_original(self, offset: int) -> int:
        piece = bisect_right(self._folded, offset) - 1
        return self._original[piece] + offset - self._folded[piece]


@dataclass(frozen=True, slots=True)
class Antecedent:
    """An earlier date or time."""

    value: str
    precision: Unit
    follows_date: bool
    end: int

    @property
    def day(self) -> date | None:
        """Its first day."""
        period = period_of(self.value) or period_of(self.value[:4] if self.precision is Unit.YEAR else "")
        return period[0].date() if period else None


class Context:
    """A document, and the place in it that is being read. Offsets are into the folded text."""

    def __init__(self, text: str, sentences: Sequence[Sentence], day: date | None) -> None:
        self.folded = Folded(text)
        self.start = self.end = 0
        self.follows_date = False
        """Whether the reading of this place has used the document's date, directly or through an earlier time."""
        self.reported_quarter: Antecedent | None = None
        """The quarter that a business story is about, which "the quarter" and "a year earlier" start from."""
        self._day = day
        self._tokens = sorted(
            (token for sentence in sentences for token in sentence), key=lambda token: token.start
        )
        self._latest: dict[tuple[Unit, bool], Antecedent] = {}
        """By precision, and by whether its clause looks ahead."""

    def move_to(self, start: int, end: int) -> None:
        self.start, self.end, self.follows_date = start, end, False

    @property
    def today(self) -> date | None:
        self.follows_date = True
        return self._day

    @property
    def written(self) -> str:
        """The words with their capitals."""
        return self.folded.cased[self.start : self.end]

    def preceded_by(self, pattern: str) -> re.Match[str] | None:
        """The pattern starts at the edge of a word, and must include any space before the time."""
        return re.compile(rf"(?<!\w)(?:{pattern})\Z").search(
            self.folded.text, max(0, self.start - _SIGHT), self.start
        )

    def followed_by(self, pattern: str) -> re.Match[str] | None:
        return re.compile(rf"(?:{pattern})(?!\w)").match(self.folded.text, self.end, self.end + _SIGHT)

    def token(self, step: int = 0) -> Token | None:
        """The last token of the place, or one so many further on."""
        last = self.folded.to_original(self.end) - 1
        at = bisect_right(self._tokens, last, key=lambda token: token.start) - 1
        is_parsed = at >= 0 and last < self._tokens[at].end
        return self._tokens[at + step] if is_parsed and 0 <= at + step < len(self._tokens) else None

    @property
    def starts_with_preposition(self) -> bool:
        at = bisect_right(self._tokens, self.folded.to_original(self.start), key=lambda token: token.start)
        return at > 0 and self._tokens[at - 1].dep == "prep"

    def tag(self, step: int = 0) -> str:
        return token.tag if (token := self.token(step)) else ""

    @property
    def direction(self) -> int:
        words = self.folded.text.count(" ", self.start, self.end) + 1
        if dates_the_saying(self.token(-words - bool(self.preceded_by("on "))), self.token(1)):
            return PAST
        return direction_at(token) if (token := self.token()) else UNKNOWN

    def remember(self, value: str) -> Antecedent | None:
        precision = next((unit for pattern, unit in _PRECISIONS if pattern.fullmatch(value)), None)
        if precision is None:
            return None
        latest = Antecedent(value, precision, self.follows_date, self.end)
        self._latest[precision, self.direction == FUTURE] = latest
        return latest

    def antecedent(self, unit: Unit) -> Antecedent | None:
        """The latest time that is precise enough to say which such unit it is in.

        What has happened is not counted from a plan, unless the plan stands just before it.
        """
        looks_back = self.direction == PAST
        precise = (
            latest
            for (precision, is_ahead), latest in self._latest.items()
            if not max(unit, Unit.DAY) < precision
            and not (looks_back and is_ahead and self.start - latest.end > _SIGHT)
        )
        return max(precise, key=lambda antecedent: antecedent.end, default=None)

    def day_of(self, antecedent: Antecedent | None) -> date | None:
        """With no antecedent, the document's date stands in."""
        if antecedent is None:
            return self.today
        self.follows_date |= antecedent.follows_date
        return antecedent.day

    @cached_property
    def day_comes_first(self) -> bool | None:
        """How the document's unambiguous numeric dates are ordered, or failing those its dates in words."""
        pairs = [(int(written[1]), int(written[3])) for written in _NUMERIC_DATE.finditer(self.folded.text)]
        lead = sum((b <= 12 < a <= 31) - (a <= 12 < b <= 31) for a, b in pairs)
        lead = lead or sum(1 if written[1] else -1 for written in _WORDED_DATE.finditer(self.folded.text))
        return lead > 0 if lead else None
