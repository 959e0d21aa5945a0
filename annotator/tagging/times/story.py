"""Whether a text is telling a past, and which time its telling has reached."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from annotator.nlp.tokens import Token
from annotator.tagging.times.periods import Day, Unit, value_of
from annotator.tagging.times.place import Place
from annotator.tagging.times.tense import FUTURE, PAST, UNKNOWN, clause_of
from annotator.tagging.times.words import WEEKDAY
from annotator.timeml.anchoring import Anchoring

_QUOTATION = re.compile(r'"[^"]{0,600}"|“[^“”]{0,600}”|``.{0,600}?\'\'')
_OF_THE_PRESENT = re.compile(
    r"\b(?:is|are|has|have|will|says?|said|told|yesterday|today|tomorrow|tonight|ago"
    rf"|(?<!the )(?:last|this|next) (?:week|month|year)|{WEEKDAY}(?!,? (?:the )?(?:\w+\.? )?\d))\b"
)
_OF_THE_PAST = re.compile(r"\b(?:was|were|had|\d{4}|bce?)\b")
# A history has at least so many words of the past, and so many for each word of the present.
_LEAST_PAST, _PAST_FOR_PRESENT = 6, 2.5
_PARAGRAPH = re.compile(r"\n\s*\n|\n[ \t]")
_PASSAGE = 600
_SAYING = frozenset("say tell announce confirm report add warn".split())
_GLANCING = r"(?:since|than|until|till|unlike|compared (?:with|to)) (?:in |the )?|\d{4}(?:-| to | and )"


@dataclass(frozen=True, slots=True)
class Antecedent:
    """A date or time that has been read."""

    number: int
    """Its place among the document's times."""
    value: str
    precision: Unit
    day: Day | None
    follows_date: bool
    """Whether it was counted from the document's date, directly or through other times."""
    end: int
    verb: Token | None = None
    is_past: bool = True
    """Whether its clause is in a past tense, or has none."""


class Story:
    """A story hears each date of a document in turn, and says which one an incomplete date should follow."""

    def __init__(self, place: Place, anchoring: Anchoring, written_on: Day | None) -> None:
        self._place, self._anchoring, self._written_on = place, anchoring, written_on
        self.latest: Antecedent | None = None
        self._reached: Antecedent | None = None
        """This is the latest date that was no aside."""
        self._told: Antecedent | None = None
        """This is the latest of those that did not follow the document's date."""

    @cached_property
    def _unquoted(self) -> str:
        return _QUOTATION.sub(lambda found: "\0" * len(found[0]), self._place.folded.text)

    @cached_property
    def is_history(self) -> bool:
        """Whether the document as a whole tells a past. If not, a passage of it still may."""
        if self._anchoring is not Anchoring.TEXT:
            return self._anchoring is Anchoring.STORY
        past, present = (len(words.findall(self._unquoted)) for words in (_OF_THE_PAST, _OF_THE_PRESENT))
        return past >= max(_LEAST_PAST, _PAST_FOR_PRESENT * present)

    @property
    def is_quoting(self) -> bool:
        return self._unquoted[self._place.start] == "\0"

    @property
    def is_reporting(self) -> bool:
        """Whether the place dates a verb such as "said", as news does."""
        clause = clause_of(self._place.token())
        return self._anchoring is Anchoring.TEXT and clause is not None and clause[0].lemma in _SAYING

    @property
    def direction(self) -> int:
        """A story mostly stays near the time that it has reached. Plans lie ahead, and "had" looks back."""
        place = self._place
        clause = clause_of(place.token())
        if place.preceded_by("since (?:the )?"):
            return PAST
        if place.direction == FUTURE or place.preceded_by("(?:until|till) (?:the )?"):
            return FUTURE
        is_earlier = clause and clause[1].aspect == "perfective" and not place.preceded_by("by (?:the )?")
        return PAST if is_earlier else UNKNOWN

    def hear(self, time: Antecedent) -> None:
        """Take in the date at the place."""
        place = self._place
        clause = clause_of(place.token())
        time = replace(time, verb=place.verb, is_past=not clause or clause[1].finite == "past")
        if not place.preceded_by(r"\w* ?\([^()]*"):
            self.latest = time
        if not self._is_aside(time):
            reached = self._reached
            if reached and reached.follows_date == time.follows_date and _holds(time, reached):
                time = replace(reached, end=time.end, is_past=time.is_past)
            self._reached = time
            self._told = self._told if time.follows_date else time

    def _is_aside(self, time: Antecedent) -> bool:
        """As in "the 1954 treaty", "founded in 1888," and "the worst since 1990", which leave the story where it is."""
        place, head, verb = self._place, self._place.head, time.verb
        is_year = not time.precision < Unit.YEAR and time.value[-1].isdigit()
        if place.preceded_by(r"\w* ?\([^()]*") or (is_year and place.preceded_by(_GLANCING)):
            return True
        if head is None or verb is None:
            return False
        if head.dep in ("nummod", "compound", "nmod", "amod", "poss") and place.followed_by(r"(?:'s)? \w+"):
            return True
        if is_year and place.preceded_by("of "):
            return True
        is_ahead = time.is_past and place.direction == FUTURE
        return (verb.dep in ("acl", "relcl") and (is_year or not self.is_history)) or (is_year and is_ahead)

    def time(self) -> Antecedent | None:
        """Return the time from which the place takes what it leaves out, or None if that is the document's date."""
        if self._anchoring is Anchoring.DATE:
            return None
        place, latest = self._place, self.latest
        if latest and not latest.follows_date and self._shares_clause(latest):
            return latest
        told = self._told or (latest if self.is_history and latest and not latest.follows_date else None)
        if told is None or self._anchoring is Anchoring.STORY:
            return told
        clause = clause_of(place.token())
        is_past = not clause or clause[1].finite == "past"
        if self.is_history:
            is_back = self._reached and self._reached.follows_date and self._is_one_passage(self._reached)
            is_coming = clause and clause[1].tense == "future" and told.is_past and not self.is_quoting
            return None if is_back or is_coming else told
        if self.is_reporting:
            return None
        is_unbroken = not _OF_THE_PRESENT.search(self._unquoted, told.end, place.start)
        is_running = told is self._reached and is_unbroken and self._is_one_passage(told)
        return told if is_running and is_past == told.is_past and not self._is_recent(told) else None

    def _shares_clause(self, time: Antecedent) -> bool:
        """Whether the place has the same verb as an earlier time, or one that is joined to it by "and"."""
        verb = self._place.verb
        while verb and verb is not time.verb and verb.dep == "conj":
            verb = verb.head
        is_framing = self.is_history or (self._reached and time.number == self._reached.number)
        return verb is not None and verb is time.verb and bool(is_framing or verb.dep in ("acl", "relcl"))

    def _is_one_passage(self, time: Antecedent) -> bool:
        folded, start = self._place.folded, self._place.start
        if not 0 < start - time.end < _PASSAGE:
            return start == time.end
        return not _PARAGRAPH.search(folded.original, *folded.to_original(time.end, start))

    def _is_recent(self, time: Antecedent) -> bool:
        """In news, "sales rose in 2023. In January they fell" goes on into the present year."""
        today, day = self._written_on, time.day
        return bool(today and day and day.known > Unit.MONTH and today.year - 1 <= day.year <= today.year)


def _holds(period: Antecedent, time: Antecedent) -> bool:
    return time.precision < period.precision and value_of(time.day, period.precision) == period.value
