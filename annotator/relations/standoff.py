"""Other people's extra links for TimeBank and AQUAINT, which come as tables apart from the documents."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from annotator.errors import InputError
from annotator.formats.encoding import to_text
from annotator.formats.names import story_name
from annotator.formats.pair_tables import DENSE_CODES, read_rows
from annotator.timeml.document import Document
from annotator.timeml.links import Link
from annotator.timeml.pairs import mention_ids

_DENSE_LABELS = {name: name for name in DENSE_CODES.values()}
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
        instances = mention_ids(document) if listed else {}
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
    return _read([folder / "timebank-verb-clause.txt"], _BETHARD_LABELS)


def read_dense(folder: Path) -> LinkTable:
    """TimeBank-Dense (Cassidy et al. 2014): every pair within two sentences."""
    return _read([folder / "TimebankDense.T3.txt"], _DENSE_LABELS)


def read_discourse(folder: Path) -> LinkTable:
    """TDDiscourse (Naik, Breitfeller & Rosé 2019): events more than a sentence apart. The folder may lack it."""
    return _read(sorted((folder / "tddiscourse").glob("*.tsv")), _DENSE_LABELS)


def read_matres(folder: Path) -> LinkTable:
    """MATRES (Ning, Wu & Roth 2018), whose labels compare only the events' starts."""
    return _read([folder / f"matres-{part}.txt" for part in ("timebank", "aquaint")], _MATRES_LABELS)


def _read(paths: list[Path], labels: Mapping[str, str]) -> LinkTable:
    table: dict[str, list[Link]] = defaultdict(list)
    for path in paths:
        try:
            text = to_text(path.read_bytes())
        except OSError as error:
            raise InputError(str(path), f"this table of links cannot be read ({error}).") from error
        for row in read_rows(text, str(path)):
            if isinstance(row, InputError) or row.relation not in labels:
                raise InputError(
                    str(path), "this is not a document, two ids and a known label.", line=row.line
                )
            table[row.story].append(Link(row.source, labels[row.relation], row.target))
    return LinkTable(dict(table))
