"""What a writer makes of one document, and the sum of what a batch's writer could not hold."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from annotator.timeml.answers import Answers, Aside
from annotator.timeml.links import Origin
from annotator.timeml.wording import count

_MOST_NAMED = 3
_ASIDE_IN_WORDS = {
    Aside.DEFECTIVE: "with a missing end or an unknown relation",
    Aside.NO_LABEL: "that the scheme has no label for",
    Aside.UNLISTED: "on pairs that the scheme does not list",
    Aside.OFF_TIMELINE: "of events that are off the timeline",
    Aside.REPEATED: "on pairs that have another answer",
}


@dataclass(frozen=True, slots=True)
class Part:
    """A part is one document's share of a file."""

    document: str
    """The name by which the file knows the document."""
    content: bytes
    written: Counter[Origin]
    """The number of the scheme's answers that it holds, by their origin."""
    set_apart: Counter[str] = field(default_factory=Counter)
    """The number of the other links, by the words that say what they are, such as "to a time"."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """In a format that also gives each document files of its own, these are their contents, by extension."""


@dataclass(frozen=True, slots=True)
class Writer:
    """A writer turns each document into a part of one file."""

    file_name: str
    media_type: str
    write: Callable[[Answers], Part]
    fate: str
    """These words say what became of the links that a part sets apart."""
    opening: bytes = b""
    marks_origins: bool = True
    assemble: Callable[[Iterable[bytes]], Iterable[bytes]] = iter
    """This makes the file's contents from the lines of all its parts."""
    suffixes: tuple[str, ...] = ()
    """These are the extensions of each part's own `files`."""


def count_aside(reasons: Iterable[Aside]) -> Counter[str]:
    """Count the links that are not the scheme's answers, as `Part.set_apart` holds them."""
    return Counter(_ASIDE_IN_WORDS[reason] for reason in reasons)


class Tally:
    """A tally adds up a batch's parts, so that nothing which the file cannot hold goes unmentioned."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._written: Counter[Origin] = Counter()
        self._set_apart: Counter[str] = Counter()
        self._documents: Counter[str] = Counter()
        self._first: dict[str, list[str]] = {}
        self._names: Counter[str] = Counter()

    def include(self, part: Part) -> None:
        self._written += part.written
        self._set_apart += part.set_apart
        self._documents.update(part.set_apart.keys())
        self._names[part.document] += 1
        for kind in part.set_apart:
            self._first[kind] = [*self._first.get(kind, ()), part.document][:_MOST_NAMED]

    def remarks(self) -> list[str]:
        """Return a sentence for each thing that the user should know about the file."""
        remarks = [
            f"{self._writer.fate}: {count(number, 'link')} {kind}, in {self._places(kind)}."
            for kind, number in self._set_apart.items()
        ]
        unmarked = [
            count(self._written[origin], f"{origin} answer")
            for origin in (Origin.PROPOSED, Origin.INFERRED)
            if self._written[origin] and not self._writer.marks_origins
        ]
        if unmarked:
            remarks.append(
                f"This layout cannot mark its {' and '.join(unmarked)}. JSON lines give each answer's origin."
            )
        return remarks + [
            f"{number:,} documents are called “{name}” in {self._writer.file_name}. Rename them to tell them apart."
            for name, number in self._names.items()
            if number > 1 and not self._writer.suffixes
        ]

    def _places(self, kind: str) -> str:
        more = self._documents[kind] - len(self._first[kind])
        return ", ".join(self._first[kind]) + (f" and {more:,} more" if more else "")
