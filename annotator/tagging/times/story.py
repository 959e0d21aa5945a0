"""Whether a text is telling a past at some place, and which time its telling has reached."""

import re
from dataclasses import dataclass, replace

from annotator.nlp.tokens import Token
from annotator.tagging.times.asides import is_aside, is_in_a_description
from annotator.tagging.times.genre import Genre
from annotator.tagging.times.periods import Day, Unit, value_of
from annotator.tagging.times.place import SIGHT, Place
from annotator.tagging.times.tense import FUTURE, PAST, UNKNOWN, clause_of
from annotator.timeml.anchoring import Anchoring

_PARAGRAPH = re.compile(r"\n\s*\n|\n[ \t]")
# These count characters: how far a story runs within news, and how far back a history may return.
_PASSAGE, _MEMORY = 600, 4000
_MOST_RIVALS = 6
_SAYING = frozenset("say tell announce confirm report add warn".split())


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


class Story:
    """A story hears each date of a document in turn, and says which one an incomplete date should follow."""

    def __init__(self, place: Place, anchoring: Anchoring, written_on: Day | None) -> None:
        self._place, self._anchoring, self._written_on = place, anchoring, written_on
        self._genre = Genre(place.folded, written_on)
        self.latest: Antecedent | None = None
        self._placed: Antecedent | None = None
        """This is the latest date after "in" or "on"."""
        self._reached: Antecedent | None = None
        """This is the latest date that was no aside."""
        self._told: list[Antecedent] = []
        """These are the dates that were no asides, and did not follow the document's date."""

    @property
    def is_history(self) -> bool:
        """Whether the document as a whole tells a past. If not, a passage of it still may."""
        return (
            self._genre.is_history
            if self._anchoring is Anchoring.TEXT
            else self._anchoring is Anchoring.STORY
        )

    @property
    def is_quoting(self) -> bool:
        """Whether a history is quoting someone here, who speaks from the story's time."""
        return self.is_history and self._genre.is_quoted(self._place.start)

    @property
    def direction(self) -> int:
        """A story mostly stays near the time that it has reached. Plans lie ahead, and "had" looks back."""
        place, clause = self._place, clause_of(self._place.token())
        if place.preceded_by("since (?:the )?"):
            return PAST
        if place.direction == FUTURE or place.preceded_by("(?:until|till) (?:the )?"):
            return FUTURE
        is_earlier = clause and clause[1].aspect == "perfective" and not place.preceded_by("by (?:the )?")
        return PAST if is_earlier else UNKNOWN

    def hear(self, time: Antecedent) -> None:
        """Take in the date at the place."""
        place, reached = self._place, self._reached
        is_unknown = time.day is None and not time.follows_date
        if is_unknown or place.end == self._genre.dateline_end or place.preceded_by(r"\w* ?\([^()]*"):
            return
        self.latest = time = replace(time, verb=place.verb, is_past=place.is_past)
        if place.preceded_by("(?:in|on) ") and not time.follows_date:
            self._placed = time
        is_year = not time.precision < Unit.YEAR and time.value[-1].isdigit()
        if self.is_quoting or is_aside(place, is_year=is_year, in_history=self.is_history):
            return
        if reached and reached.follows_date == time.follows_date and _holds(time, reached):
            time = replace(reached, end=time.end, is_past=time.is_past)
        self._reached = time
        if not time.follows_date:
            self._told.append(time)

    def time(self) -> Antecedent | None:
        """Return the time from which the place takes what it leaves out, or None if that is the document's date."""
        if self._anchoring is Anchoring.DATE:
            return None
        latest = self.latest if self.latest and not self.latest.follows_date else None
        if latest and self._shares_clause(latest):
            return latest
        told = self._told[-1] if self._told else latest if self.is_history else None
        if told is None or self._anchoring is Anchoring.STORY:
            return told
        return told if (self._history_goes_on if self.is_history else self._passage_goes_on)(told) else None

    def _history_goes_on(self, told: Antecedent) -> bool:
        """A history holds until it says "will", or has just said a word such as "yesterday"."""
        clause, reached = clause_of(self._place.token()), self._reached
        is_coming = clause and clause[1].tense == "future" and told.is_past and not self.is_quoting
        return not is_coming and not (reached and reached.follows_date and self._is_near(reached))

    def _passage_goes_on(self, told: Antecedent) -> bool:
        """Within news, a story lasts for one paragraph and one tense, until any word of the present."""
        place, age = self._place, self._age(told)
        if told is not self._reached or told.is_past != place.is_past or not self._is_near(told) or age < 0:
            return False
        # "He won in 2012. He fell ill on 10 August" is back in the present, and so is a month after last year.
        is_dated = self._genre.opens_as_news and re.search(r"\d", place.written)
        if told.precision is Unit.YEAR and (age < 2 or is_dated):
            return False
        return not self._is_reporting and not self._genre.speaks_of_the_present(told.end, place.start)

    def last_named(self, told: Antecedent) -> Antecedent:
        """In "those evicted in 1955 left. The next year", the year counts from the aside."""
        placed = self._placed
        return placed if placed and placed.end > max(told.end, self._place.start - 2 * SIGHT) else told

    def rivals(self, told: Antecedent) -> list[Antecedent]:
        """Return a time, and after it the latest of each other year at which a history has lately been."""
        is_open = self.is_history and told in self._told[-1:] and not self._shares_clause(told)
        by_year: dict[int, Antecedent] = {}
        for time in reversed(self._told[-_MOST_RIVALS:] if is_open else [told]):
            if (
                time.day
                and not time.day.known > Unit.YEAR
                and (time is told or self._place.start - time.end < _MEMORY)
            ):
                by_year.setdefault(time.day.year, time)
        return list(by_year.values())

    def sets_weekdays(self, told: Antecedent) -> bool:
        """Whether a bare weekday counts from this time. Most are news, so the story must be at a day long past."""
        is_long_past = told.precision is Unit.DAY and not self._genre.opens_as_news and self._age(told) > 1
        return self._anchoring is Anchoring.STORY or (
            (is_long_past or self.is_history) and not self._is_reporting
        )

    @property
    def _is_reporting(self) -> bool:
        """Whether the place dates a verb such as "said", as news does."""
        clause = clause_of(self._place.token())
        return clause is not None and clause[0].lemma in _SAYING

    def _shares_clause(self, time: Antecedent) -> bool:
        """Whether the place has the same verb as an earlier time, or one that is joined to it by "and"."""
        place, verb = self._place, self._place.verb
        while verb and verb is not time.verb and verb.dep == "conj":
            verb = verb.head
        if verb is None or verb is not time.verb:
            return False
        is_framing = self.is_history or (self._reached is not None and time.end == self._reached.end)
        return is_framing or (
            "," not in place.folded.text[time.end : place.start] and is_in_a_description(place)
        )

    def _is_near(self, time: Antecedent) -> bool:
        folded, start = self._place.folded, self._place.start
        if not 0 < start - time.end < _PASSAGE:
            return start == time.end
        return not _PARAGRAPH.search(folded.original, *folded.to_original(time.end, start))

    def _age(self, time: Antecedent) -> float:
        """Return how many years before the document's date a time is. Without either it counts as long ago."""
        return self._written_on.year - time.day.year if self._written_on and time.day else float("inf")


def _holds(period: Antecedent, time: Antecedent) -> bool:
    return time.precision < period.precision and value_of(time.day, period.precision) == period.value
