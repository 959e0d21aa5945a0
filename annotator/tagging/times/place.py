"""The words that are being read, and the words and the parse around them."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache, cached_property

from annotator.nlp.tokens import Sentence, Token
from annotator.tagging.times.folding import Folded
from annotator.tagging.times.tense import PAST, UNKNOWN, clause_of, dates_the_saying, direction_at
from annotator.tagging.times.words import FULL_MONTH

SIGHT = 60
_NUMERIC_DATE = re.compile(r"(?<![\w/.-])(\d\d?)([/.-])(\d\d?)\2(?:\d{4}|\d\d)(?![\w/])")
_WORDED_DATE = re.compile(rf"\b(?:(\d\d?(?:st|nd|rd|th)? ){FULL_MONTH}|{FULL_MONTH} \d\d?(?:st|nd|rd|th)?)\b")
_NAMED_YEAR = re.compile(
    rf"\b(?:(?:in|{FULL_MONTH}) (\d{{3,4}})\b(?![,.]\d| \w+[^a]s\b)|(\d{{3,4}}) (?:bce?|ad)\b)"
)


class Place:
    """A place moves through a document. Its offsets are into the folded text."""

    def __init__(self, folded: Folded, sentences: Sequence[Sentence]) -> None:
        self.folded = folded
        self.start = self.end = 0
        self._tokens = sorted(
            (token for sentence in sentences for token in sentence), key=lambda token: token.start
        )

    def move_to(self, start: int, end: int) -> None:
        self.start, self.end = start, end

    @property
    def written(self) -> str:
        """The words with their capitals."""
        return self.folded.cased[self.start : self.end]

    def preceded_by(self, pattern: str, sight: int = SIGHT) -> re.Match[str] | None:
        """The pattern starts at the edge of a word, and must include any space before the time."""
        return _ending(pattern).search(self.folded.text, max(0, self.start - sight), self.start)

    def followed_by(self, pattern: str, sight: int = SIGHT) -> re.Match[str] | None:
        return _starting(pattern).match(self.folded.text, self.end, self.end + sight)

    def token(self, step: int = 0) -> Token | None:
        """The last token of the place, or one so many further on."""
        last = self.folded.to_original(self.start, self.end)[1] - 1
        at = bisect_right(self._tokens, last, key=lambda token: token.start) - 1
        is_parsed = at >= 0 and last < self._tokens[at].end
        return self._tokens[at + step] if is_parsed and 0 <= at + step < len(self._tokens) else None

    @property
    def head(self) -> Token | None:
        """This is the token of the place on which its others depend."""
        start, end = self.folded.to_original(self.start, self.end)
        token = self.token()
        while token and token.head and start <= token.head.start < end:
            token = token.head
        return token

    @property
    def verb(self) -> Token | None:
        """This is the nearest verb above the place, with a tense or without."""
        head = self.head
        return next((above for above in head.ancestors() if above.is_verb), None) if head else None

    @property
    def is_past(self) -> bool:
        """Whether its clause is in a past tense, or has none."""
        clause = clause_of(self.token())
        return clause is None or clause[1].finite == "past"

    @property
    def starts_with_preposition(self) -> bool:
        start, _ = self.folded.to_original(self.start, self.end)
        at = bisect_right(self._tokens, start, key=lambda token: token.start)
        return at > 0 and self._tokens[at - 1].dep == "prep"

    def tag(self, step: int = 0) -> str:
        return token.tag if (token := self.token(step)) else ""

    @property
    def counts_something(self) -> bool:
        """Whether a noun follows of which these figures give the number or the rank."""
        token, following = self.token(), self.token(1)
        if not (token and following and self.followed_by(r"[ -]\w+")):
            return False
        return following.tag in ("NN", "NNS", "NNPS", "CD", "HYPH") or (
            token.dep in ("nummod", "amod") and token.head is not None and token.head.tag in ("NNS", "NNPS")
        )

    @property
    def direction(self) -> int:
        words = self.folded.text.count(" ", self.start, self.end) + 1
        if dates_the_saying(self.token(-words - bool(self.preceded_by("on "))), self.token(1)):
            return PAST
        return direction_at(token) if (token := self.token()) else UNKNOWN

    @cached_property
    def named_years(self) -> frozenset[int]:
        """These are the numbers that the document clearly uses as years, of either era."""
        return frozenset(int(found[1] or found[2]) for found in _NAMED_YEAR.finditer(self.folded.text))

    @cached_property
    def day_comes_first(self) -> bool | None:
        """How the document's unambiguous numeric dates are ordered, or failing those its dates in words."""
        pairs = [(int(written[1]), int(written[3])) for written in _NUMERIC_DATE.finditer(self.folded.text)]
        lead = sum((b <= 12 < a <= 31) - (a <= 12 < b <= 31) for a, b in pairs)
        lead = lead or sum(1 if written[1] else -1 for written in _WORDED_DATE.finditer(self.folded.text))
        return lead > 0 if lead else None


@cache
def _ending(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern})\Z")


@cache
def _starting(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})(?!\w)")
