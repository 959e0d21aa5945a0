"""Which pairs of a document a scheme asks about."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice

from annotator.errors import InputError
from annotator.timeml.document import Document, Mention
from annotator.timeml.links import Pair, pair_of
from annotator.timeml.markables import Kind

MOST_PAIRS = 50_000
"""A scheme may list this many pairs in one document."""
DCT = "DCT"
"""In a table or in JSON lines, this names the document's date."""


class Chooser(StrEnum):
    """The chooser is what decides which pairs are asked."""

    MODEL = "model"
    """The model asks about the pairs that an annotator would link."""
    TIMELINE = "timeline"
    """The model asks about as many pairs as it takes to place every event."""
    LIST = "list"
    """The scheme lists the pairs in advance, by rules or in a table."""


class Ends(StrEnum):
    """These are the kinds of pair. "Date" is the document's date, and "time" is any other time expression."""

    EVENT_EVENT = "event-event"
    EVENT_TIME = "event-time"
    TIME_TIME = "time-time"
    EVENT_DATE = "event-date"
    TIME_DATE = "time-date"


class Events(StrEnum):
    ALL = "all"
    VERBS = "verbs"
    MAIN = "main"
    """The main event of a sentence is the one that stands highest in its parse."""


@dataclass(frozen=True, slots=True)
class PairRule:
    """A rule says which pairs of one kind are listed."""

    sentences: int | None = 1
    """How many sentences apart the ends may be, or None for any distance. The document's date is never too far."""
    events: Events = Events.ALL


@dataclass(frozen=True, kw_only=True)
class PairPolicy:
    """A pair policy says which pairs are asked, and what is done about those whose answer follows from others."""

    chooser: Chooser = Chooser.MODEL
    rules: Mapping[Ends, PairRule] = field(default_factory=dict, hash=False)
    table: Mapping[str, Sequence[Pair]] = field(default_factory=dict, hash=False, repr=False)
    """The pairs that the project supplies, by the name of their story. They replace the rules for that story."""
    fill_implied: bool = True

    @property
    def lists(self) -> bool:
        return self.chooser is Chooser.LIST


def ends_of(document: Document, pair: Pair) -> Ends:
    """Return the kind of a pair, in either direction."""
    mentions = [document.mentions[end] for end in pair]
    events = sum(mention.kind is Kind.EVENT for mention in mentions)
    if document.creation_time and document.creation_time.id in pair:
        return Ends.EVENT_DATE if events else Ends.TIME_DATE
    return (Ends.TIME_TIME, Ends.EVENT_TIME, Ends.EVENT_EVENT)[events]


def pairs_by_rule(
    document: Document, rules: Mapping[Ends, PairRule], roles: Mapping[Events, frozenset[str]]
) -> list[Pair]:
    """List the pairs that the rules allow, each in text order with the document's date last.

    `roles` holds the ids of the verbs and of the main events, if a rule needs them.

    Raises:
        InputError: there are more than `MOST_PAIRS`.
    """
    found = (pair for ends, rule in rules.items() for pair in _of_kind(document, ends, rule, roles))
    pairs = list(islice(found, MOST_PAIRS + 1))
    if len(pairs) > MOST_PAIRS:
        problem = f"the scheme lists more than {MOST_PAIRS:,} pairs in it. Split it, or lower `sentences`."
        raise InputError(document.name, problem)
    positions = document.positions | ({document.creation_time.id: -1} if document.creation_time else {})
    return sorted(pairs, key=lambda pair: (positions[pair[0]], positions[pair[1]]))


def _of_kind(
    document: Document, ends: Ends, rule: PairRule, roles: Mapping[Events, frozenset[str]]
) -> Iterator[Pair]:
    date = document.creation_time

    def takes_part(mention: Mention) -> bool:
        if mention.kind is Kind.TIME:
            return "time" in ends and mention.id != (date and date.id)
        return "event" in ends and (rule.events is Events.ALL or mention.id in roles[rule.events])

    mentions = list(filter(takes_part, document.mentions.values()))
    if "date" in ends:
        yield from ((mention.id, date.id) for mention in mentions if date)
        return
    sentences = {
        mention.id: document.sentence_at(max(mention.start, mention.end - 1)) for mention in mentions
    }
    earlier: dict[Kind, list[str]] = {Kind.EVENT: [], Kind.TIME: []}
    other_kind = {Kind.EVENT: Kind.TIME, Kind.TIME: Kind.EVENT}
    for mention in mentions:
        for partner in reversed(
            earlier[other_kind[mention.kind] if ends is Ends.EVENT_TIME else mention.kind]
        ):
            if rule.sentences is not None and sentences[mention.id] - sentences[partner] > rule.sentences:
                break
            yield partner, mention.id
        earlier[mention.kind].append(mention.id)


def mention_ids(document: Document) -> dict[str, str]:
    """Map each id by which a table may name a mention to that mention. An event's id stands for its first instance."""
    mentions = reversed(list(document.mentions.values()))
    ids = {
        mention.attributes["eid"].strip(): mention.id for mention in mentions if "eid" in mention.attributes
    }
    if document.creation_time:
        ids[DCT] = document.creation_time.id
    return ids | {mention: mention for mention in document.mentions}


def pairs_from_table(document: Document, rows: Sequence[Pair]) -> tuple[list[Pair], list[Pair]]:
    """Return a table's pairs in the document's ids, each once, and the rows that name no two mentions of it."""
    ids = mention_ids(document)
    pairs: dict[Pair, Pair] = {}
    unknown = []
    for first, second in rows:
        if first in ids and second in ids and ids[first] != ids[second]:
            pairs.setdefault(pair_of(ids[first], ids[second]), (ids[first], ids[second]))
        else:
            unknown.append((first, second))
    return list(pairs.values()), unknown
