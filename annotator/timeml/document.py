"""A TimeML document. It never changes: `retagging` gives it other markables, and links are kept apart."""

import hashlib
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from annotator.text.sentences import Span
from annotator.timeml.dialect import Dialect, detect_dialect
from annotator.timeml.labels import MEANINGS
from annotator.timeml.links import Link, OtherLink
from annotator.timeml.markables import AXIS, OWN, Kind, Markable
from annotator.timeml.marked_text import marked_text
from annotator.timeml.markup import Element, Markup
from annotator.timeml.segments import body_span, sentence_spans


@dataclass(frozen=True, slots=True, eq=False)
class Mention:
    """A mention is what a link can join: a time expression, or one instance of an event."""

    id: str
    kind: Kind
    start: int
    end: int
    text: str
    attributes: Mapping[str, str]
    """An instance has its event's attributes too. Those that XML has no place for are only on the markable."""
    declared: bool = True
    """False for an event with no MAKEINSTANCE. Its id is reserved, and declared when a link first needs it."""


@dataclass(frozen=True, slots=True)
class Defect:
    """Something wrong with a file that does not stop it being used."""

    line: int | None
    message: str

    def __str__(self) -> str:
        return self.message if self.line is None else f"line {self.line}: {self.message}"

    def in_file(self, path: str) -> str:
        return f"{path}{':' if self.line is None else ','} {self}"


NO_DATE = Defect(
    None,
    "The document has no date, so no links to it are proposed and relative times stay unresolved. Set it in the "
    'app, or mark one TIMEX3 with functionInDocument="CREATION_TIME".',
)


@dataclass(frozen=True, eq=False)
class Document:
    """A document is a text with its events, times and signals, and the links that its file gives them.

    It never changes. It keeps its file's bytes, so that writing it changes only what was edited. Jupyter shows
    it as its text, with the spans marked.
    """

    name: str
    content: bytes = field(repr=False)
    markup: Markup = field(repr=False)
    mentions: Mapping[str, Mention] = field(repr=False)
    """By id, in text order."""
    links: Mapping[str, Link] = field(repr=False)
    """In file order, by a key that stays the same whenever these bytes are read. Defective ones included."""
    link_elements: Mapping[str, Element] = field(repr=False)
    creation_time: Mention | None = field(repr=False)
    warnings: tuple[Defect, ...] = field(repr=False)
    markables: Mapping[str, Markable] = field(repr=False, default_factory=dict)
    """The mentions and the signals, by id and in text order, with who made them."""
    tags: Mapping[str, Element] = field(repr=False, default_factory=dict)
    instances: Mapping[str, Element] = field(repr=False, default_factory=dict)
    """For the file's markables, the element around the words, and the MAKEINSTANCE."""
    former_ids: Mapping[str, str] = field(repr=False, default_factory=dict)
    """Maps the id by which an old log knows an event to its instance, which the reader then passed over."""
    placeholders: Mapping[str, Mapping[str, str]] = field(repr=False, default_factory=dict)
    """By id, the values that the file has only to be valid. Nobody gave them, so its markables lack them."""
    as_read: "Document | None" = field(repr=False, default=None)
    """Set where the markables are not the file's. The bytes, the markup and the links still are."""
    edited_other_links: Mapping[str, OtherLink] | None = field(repr=False, default=None)
    """Set where the SLINKs and ALINKs are not the file's. Read them with `subordination.other_links`."""
    folder: str = field(repr=False, default="")
    """Only `read_corpus` sets this, to the file's folder inside the corpus. Elsewhere that is part of `name`."""

    def _repr_html_(self) -> str:
        date = self.creation_time.id if self.creation_time else None
        return marked_text(self.name, self.text, self.body, self.markables, date)

    @property
    def source(self) -> "Document":
        return self.as_read or self

    @cached_property
    def shape(self) -> str:
        """This digest differs between two versions of a document whose spans or attributes differ."""
        return self._digest(own_attributes=True)

    @cached_property
    def model_shape(self) -> str:
        """This digest differs only when a model would see the versions differently."""
        return self._digest(own_attributes=False)

    def _digest(self, *, own_attributes: bool) -> str:
        parts = [
            (
                key,
                span.start,
                span.end,
                *(item for item in span.attributes.items() if own_attributes or not item[0].startswith(OWN)),
            )
            for key, span in self.markables.items()
        ]
        return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]

    @cached_property
    def off_timeline(self) -> frozenset[str]:
        """The ids of the events that are marked as hypothetical, negated, generic or intended."""
        return frozenset(key for key, span in self.markables.items() if span.attributes.get(AXIS))

    def tag_of(self, key: str) -> Element | None:
        """Return the file's element around a markable's words. An instance that was added has its event's."""
        markable = self.markables.get(key)
        if key in self.tags or markable is None or markable.kind is not Kind.EVENT:
            return self.tags.get(key)
        return self.tags.get(self.source.first_instances.get(markable.attributes.get("eid", "").strip(), ""))

    @cached_property
    def first_instances(self) -> Mapping[str, str]:
        """This maps each event's `eid` to the id of its first instance."""
        events = (mention for mention in reversed([*self.mentions.values()]) if mention.kind is Kind.EVENT)
        return {event.attributes.get("eid", "").strip(): event.id for event in events}

    @property
    def text(self) -> str:
        """All the text of the file, its header included."""
        return self.markup.text

    @cached_property
    def dialect(self) -> Dialect:
        return self.as_read.dialect if self.as_read else detect_dialect(self.markup)

    @cached_property
    def body(self) -> Span:
        return body_span(self.markup)

    @cached_property
    def sentences(self) -> list[Span]:
        """These are the start and the end of each sentence in `text`. Parts of the header count as sentences."""
        if self.as_read is None:
            return sentence_spans(self.markup)
        inside = {at for span in self.markables.values() for at in range(span.start + 1, span.end)}
        sentences: list[Span] = []
        for start, end in self.as_read.sentences:
            sentences.append((sentences.pop()[0] if start in inside else start, end))
        return sentences

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each mention's rank in text order."""
        return {mention: rank for rank, mention in enumerate(self.mentions)}

    @cached_property
    def title(self) -> str:
        """The headline, or else the opening of the story."""
        headlines = [element for name in ("TITLE", "HEADLINE", "HL") for element in self.markup.named(name)]
        first = next((m.start for m in self.mentions.values() if m.kind is Kind.EVENT), self.body[0])
        spans = [(headline.start, headline.end) for headline in headlines]
        spans += self.sentences[self.sentence_at(first) :][:1]
        return next(filter(None, (" ".join(self.text[start:end].split())[:200] for start, end in spans)), "")

    def sentence_at(self, offset: int) -> int:
        """The number of the sentence that holds an offset, or of the last one before it."""
        return max(0, bisect_right(self.sentences, offset, key=lambda span: span[0]) - 1)

    def is_sound(self, link: Link) -> bool:
        """Whether a link has two different ends in this document and a known label."""
        return (
            link.source != link.target
            and link.source in self.mentions
            and link.target in self.mentions
            and link.relation in MEANINGS
        )

    def in_text_order(self, first: str, second: str) -> tuple[str, str]:
        return (first, second) if self.positions[first] <= self.positions[second] else (second, first)
