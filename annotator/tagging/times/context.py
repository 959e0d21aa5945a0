"""What a time's value can depend on besides its words: the document's date, and its other times."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from annotator.nlp.tokens import Sentence
from annotator.tagging.times.folding import Folded
from annotator.tagging.times.periods import Day, Unit, first_day, precision_of
from annotator.tagging.times.place import SIGHT, Place
from annotator.tagging.times.story import Antecedent, Story
from annotator.tagging.times.tense import FUTURE, PAST
from annotator.text.sentences import Span
from annotator.timeml.anchoring import Anchoring


@dataclass(frozen=True, slots=True)
class Given:
    """This is what is known of a document's times before they are read. Each is named by its number."""

    day: Day | None = None
    anchoring: Anchoring = Anchoring.TEXT
    extents: Sequence[Span] = ()
    settled: Mapping[int, str] = field(default_factory=dict)
    """These values stand, whatever their words say."""
    anchors: Mapping[int, Antecedent | None] = field(default_factory=dict)
    """People have chosen these anchors. None is the document's date."""


class Context(Place):
    """A context is a place that knows the times before it. It notes which one a reading counts from."""

    def __init__(self, folded: Folded, sentences: Sequence[Sentence], given: Given) -> None:
        super().__init__(folded, sentences)
        self.given = given
        self.story = Story(self, given.anchoring, given.day)
        self.number = -1
        self.anchor: int | None = None
        self.follows_date = False
        """Whether the reading of this place has used the document's date, directly or through another time."""
        self.reported_quarter: Antecedent | None = None
        """The quarter that a business story is about, which "the quarter" and "a year earlier" start from."""
        self._latest: dict[tuple[Unit, bool], Antecedent] = {}
        """By precision, and by whether its clause looks ahead."""

    def move_to(self, start: int, end: int, number: int = -1) -> None:
        super().move_to(start, end)
        self.number, self.anchor, self.follows_date = number, None, False

    @property
    def is_directed(self) -> bool:
        """Whether a person has chosen the anchor of this place."""
        return self.number in self.given.anchors

    def day_of(self, antecedent: Antecedent | None) -> Day | None:
        """Count from an earlier time, or with None from the document's date. A person's choice replaces either."""
        antecedent = self.given.anchors.get(self.number, antecedent)
        if antecedent is None:
            self.follows_date = True
            return self.given.day
        self.anchor = antecedent.number if antecedent.number != self.number else self.anchor
        self.follows_date |= antecedent.follows_date
        return antecedent.day

    @property
    def today(self) -> Day | None:
        """This is the day of "today" and "ago": the document's, unless a history is quoting someone."""
        is_told = self.given.anchoring is Anchoring.STORY or self.story.is_quoting
        return self.day_of(self.story.time() if is_told else None)

    def told(self) -> Antecedent | None:
        """Return the time that the story has reached, if the text is telling one here."""
        return self.given.anchors[self.number] if self.is_directed else self.story.time()

    @property
    def current(self) -> Day | None:
        """This is the day in "the year" and "on the 15th": the story's, or else the document's."""
        return self.day_of(self.told())

    def counted_from(self, which: str | None, unit: Unit) -> Day | None:
        """Return the day from which "last", "that" or "the following" counts."""
        if which and which.startswith(("that", "the ", "following", "previous")) and which != "the coming":
            return self.day_of(self.antecedent(unit))
        return self.current if which == "next" and self.direction == PAST else self.today

    def antecedent(self, unit: Unit) -> Antecedent | None:
        """The time that a history has reached, or the latest that is precise enough to say which such unit it is in.

        What has happened is not counted from a plan, unless the plan stands just before it.
        """
        if self.is_directed:
            return self.given.anchors[self.number]
        if (told := self.story.time()) and not max(unit, Unit.YEAR) < told.precision:
            return self.story.last_named(told)
        looks_back = self.direction == PAST
        precise = (
            latest
            for (precision, is_ahead), latest in self._latest.items()
            if not max(unit, Unit.DAY) < precision
            and not (looks_back and is_ahead and self.start - latest.end > SIGHT)
        )
        return max(precise, key=lambda antecedent: antecedent.end, default=None)

    def shared_with(self, offset: int, day: Day | None) -> Day | None:
        """Count from a later time, whose words hold this offset and give this day unless its value is settled."""
        extents = self.given.extents
        number = bisect_right(extents, offset, key=lambda extent: extent[0]) - 1
        if number <= self.number or offset >= extents[number][1]:
            return day
        self.anchor = number
        return first_day(self.given.settled[number]) if number in self.given.settled else day

    def as_antecedent(self, value: str) -> Antecedent | None:
        """Return the place as a time with this value, if that is a date or a time."""
        is_settled = self.number in self.given.settled
        value = self.given.settled.get(self.number, value)
        if (precision := precision_of(value)) is None:
            return None
        follows_date = self.follows_date and not (is_settled and self._is_far(first_day(value)))
        return Antecedent(self.number, value, precision, first_day(value), follows_date, self.end)

    def _is_far(self, day: Day | None) -> bool:
        """A date that a person has moved far from the document's starts a story."""
        return day is not None and (self.given.day is None or abs(day.year - self.given.day.year) > 1)

    def remember(self, value: str) -> None:
        if time := self.as_antecedent(value):
            self._latest[time.precision, self.direction == FUTURE] = time
            self.story.hear(time)
