"""What an annotated document can teach: labelled pairs from each source, and which pairs were worth a link."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from annotator.relations.analysis import Analysis
from annotator.relations.candidates import NodePair, candidate_pairs, orient
from annotator.relations.standoff import LinkTable
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import TIMEML
from annotator.timeml.links import Link
from annotator.timeml.scheme import LINKS_ONLY

LINKED, IMPLIED, UNLINKED = "linked", "implied", "unlinked"
CHOICES = (LINKED, UNLINKED)
"""The choices that corrections can teach."""


class Source(StrEnum):
    """A source of links labels pairs by its own conventions."""

    FILES = "files"
    DENSE = "dense"
    MATRES = "matres"


@dataclass(eq=False)
class Lesson:
    """A lesson is an annotated document, with any stand-off links, ready for training a link model."""

    analysis: Analysis
    tables: Mapping[Source, LinkTable]

    @cached_property
    def labels(self) -> dict[Source, dict[NodePair, str]]:
        """Each source gives labels to oriented pairs. DURING is read as SIMULTANEOUS."""
        document = self.analysis.document
        own = (link for link in document.links.values() if link.asserted and link.relation in TIMEML)
        links = {
            Source.FILES: filter(document.is_sound, own),
            **{name: table.links(document) for name, table in self.tables.items()},
        }
        return {source: self.oriented(own_links) for source, own_links in links.items()}

    def oriented(self, links: Iterable[Link]) -> dict[NodePair, str]:
        """Return the label that these links give each oriented pair."""
        nodes, labelled = self.analysis.nodes, {}
        for link in links if nodes else ():
            pair = orient(nodes[link.source], nodes[link.target])
            label = link.seen_from(pair[0].id).relation
            labelled[pair] = "SIMULTANEOUS" if label.startswith("DURING") else label
        return labelled

    @cached_property
    def choices(self) -> dict[NodePair, str]:
        """This says of each candidate whether the file links it, implies its relation, or leaves it open."""
        linked = self.labels[Source.FILES]
        closure = TemporalGraph(self.analysis.document, LINKS_ONLY).closure
        return {
            pair: LINKED
            if pair in linked
            else IMPLIED
            if closure.relation(pair[0].id, pair[1].id).bit_count() == 1
            else UNLINKED
            for pair in (candidate_pairs(self.analysis) if linked else ())
        }
