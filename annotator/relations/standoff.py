"""Other people's extra links for TimeBank and AQUAINT, which come as tables apart from the documents."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from annotator.errors import InputError
from annotator.formats.encoding import to_text
from annotator.formats.names import story_name
from annotator.timeml.document import Document
from annotator.timeml.links import Link

DENSE_LABELS = {
    "a": "AFTER",
    "b": "BEFORE",
    "i": "INCLUDES",
    "ii": "IS_INCLUDED",
    "s": "SIMULTANEOUS",
    "v": "VAGUE",
}
# Their events are a verb and its clause, which are never one and the same.
_BETHARD_LABELS = {"BEFORE": "BEFORE", "AFTER": "AFTER", "OVERLAP": "tempeval:overlap"}
_MATRES_LABELS = {"BEFORE": "BEFORE", "AFTER": "AFTER", "EQUAL": "SIMULTANEOUS", "VAGUE": "VAGUE"}


@dataclass(frozen=True)
class LinkTable:
    """A link table holds stand-off links by the name of their story."""

    by_story: dict[str, list[Link]] = field(default_factory=dict)

    def links(self, document: Document) -> Iterator[Link]:
        """Yield the links whose ends the document has. An event's id stands for its first instance."""
        listed = self.by_story.get(story_name(document.name), [])
        mentions = reversed(list(document.mentions.values())) if listed else ()
        instances = {
            mention.attributes["eid"]: mention.id for mention in mentions if "eid" in mention.attributes
        }
        for link in listed:
            resolved = Link(
                instances.get(link.source, link.source),
                link.relation,
                instances.get(link.target, link.target),
            )
            if document.is_sound(resolved):
                yield resolved


def read_bethard(folder: Path) -> LinkTable:
    """Bethard, Martin & Klingenstein's (2007) links between a verb and its clause."""
    return _read(
        [folder / "timebank-verb-clause.txt"], lambda row: Link(row[1], _BETHARD_LABELS[row[3]], row[2])
    )


def read_dense(folder: Path) -> LinkTable:
    """TimeBank-Dense (Cassidy et al. 2014): every pair within two sentences."""
    return _read([folder / "TimebankDense.T3.txt"], lambda row: Link(row[1], DENSE_LABELS[row[3]], row[2]))


def read_matres(folder: Path) -> LinkTable:
    """MATRES (Ning, Wu & Roth 2018), whose labels compare only the events' starts."""
    paths = [folder / f"matres-{part}.txt" for part in ("timebank", "aquaint")]
    return _read(paths, lambda row: Link(f"ei{row[-3]}", _MATRES_LABELS[row[-1]], f"ei{row[-2]}"))


def _read(paths: list[Path], parse: Callable[[list[str]], Link]) -> LinkTable:
    table: dict[str, list[Link]] = defaultdict(list)
    for path in paths:
        try:
            lines = to_text(path.read_bytes()).splitlines()
        except OSError as error:
            raise InputError(str(path), f"this table of links cannot be read ({error}).") from error
        for number, line in enumerate(lines, 1):
            if line.strip() and not line.startswith("#"):
                try:
                    table[story_name(line.split()[0])].append(parse(line.split()))
                except LookupError as error:
                    raise InputError(
                        str(path), "this is not a document, two ids and a known label.", line=number
                    ) from error
    return LinkTable(dict(table))
