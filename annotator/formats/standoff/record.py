"""One document as a stand-off file gives it, in that file's own names, ids and offsets."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from typing import NamedTuple

from annotator.timeml.links import Origin

MAX_ANNOTATIONS = 100_000
"""A document may have this many spans and links together, so that its TimeML stays within the limit on elements."""
TOO_MANY = f"it has more than the limit of {MAX_ANNOTATIONS:,} spans and links. Split it."

Extent = tuple[int, int]
Original = tuple[tuple[str, bytes], ...]
"""These are the name and the bytes of each file that a document was converted from."""


class Lost(StrEnum):
    """These are the kinds of thing that a conversion can leave out."""

    SPAN = "span"
    """Its name is unknown, so the user can map it."""
    LINK = "link"
    """Its name is unknown, so the user can map it."""
    OTHER = "other"


class Loss(NamedTuple):
    """A loss is one kind of thing that is not carried over. For `Lost.OTHER`, the name is a plural noun phrase."""

    kind: Lost
    name: str


class Counting(Enum):
    """A tool counts its offsets in one of these units."""

    CODE_POINTS = "code points"
    UTF16 = "UTF-16 units"


@dataclass(slots=True)
class Provenance:
    """This says who made a span or a link."""

    origin: Origin = Origin.FILE
    model: str | None = None
    confidence: float | None = None


@dataclass(slots=True)
class Span:
    """A span is a labelled stretch of the text."""

    key: str
    """Links, and attributes such as anchorTimeID, name it by this."""
    name: str
    parts: list[Extent]
    """It has several parts if it is discontinuous, and none if it is an empty tag without a place."""
    attributes: dict[str, str] = field(default_factory=dict)
    quote: str | None = None
    """These are the words that the file says it covers."""
    made: Provenance = field(default_factory=Provenance)
    id: str = ""
    eid: str = ""
    """The TimeML ids that the file gives it, if any. Spans on the same words with the same `eid` are one event."""
    computed: bool = False
    layer: str = ""
    """This is a broader name, which counts if its own is not known."""
    line: int | None = None


@dataclass(slots=True)
class Relation:
    """A relation is a labelled link from one span to another, each named by its key."""

    source: str
    name: str
    target: str
    element: str = ""
    """This is TLINK, SLINK or ALINK if the file says which."""
    made: Provenance = field(default_factory=Provenance)
    key: str = ""
    """Its id in the file. Its `lid` is made from this."""
    signal: str = ""
    label: str = ""
    """The exact label, where tlinker wrote the file. It needs no mapping."""
    attributes: dict[str, str] = field(default_factory=dict)
    defective: bool = False
    """Whether tlinker wrote it as a defective link, which is kept as it is."""


@dataclass(slots=True)
class Standoff:
    """A stand-off document is what each reader gives, and what `conversion.convert` turns into TimeML."""

    tool: str
    text: str
    spans: list[Span] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    counting: Counting = Counting.CODE_POINTS
    """This is how the tool usually counts. Another way is taken if the quotes or the words fit it better."""
    id: str = ""
    docid: str = ""
    """This is what its DOCID element says, if that is not its `id`."""
    name: str = ""
    """This is its relative path, if the file gives one."""
    title: str = ""
    body: Extent | None = None
    """This is where the story lies, if the text also has a header or a trailer."""
    date: str = ""
    """This is the date as it is written."""
    date_text: str = ""
    """These are the words of a date that stands outside the text, if they are not its value."""
    date_key: str = ""
    """This is the key of the span that gives the date, or the key by which links name a date that has no span."""
    date_attributes: Mapping[str, str] = field(default_factory=dict)
    scheme: str = ""
    """This names the scheme whose labels it uses, if the file says."""
    verbatim: bool = False
    """Whether it is in tlinker's own terms, so that its ids and attributes stay as they are."""
    wrapped: bool = False
    """Whether its sentences run over line breaks."""
    finished: bool = False
    left_out: Counter[Loss] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    original: Original = ()
    line: int | None = None
    """This is where it starts, in a file of several documents."""

    def leave_out(self, name: str, number: int = 1, kind: Lost = Lost.OTHER) -> None:
        if number:
            self.left_out[Loss(kind, name)] += number
