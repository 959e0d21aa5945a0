"""What a document's links mean together: relations and their reasons, conflicts, repairs and drawings."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from annotator.algebra.relations import ANYTHING
from annotator.api.changing import rewritten
from annotator.api.labels import SchemeChoice, load_scheme, mention_id, named
from annotator.api.models import ModelChoice, estimator_for
from annotator.drawing.drawings import Drawing
from annotator.formats.timeml.scheme_types import read_in_scheme
from annotator.timeml.document import Document, Mention
from annotator.timeml.graph import Conflict, TemporalGraph
from annotator.timeml.labels import MEANINGS, NON_ANSWERS, UNLABELLED
from annotator.timeml.links import Link, Origin, has_own_labels
from annotator.timeml.scheme import DEFAULT_SCHEME, Scheme
from annotator.timeml.wording import count, date_in_words, link_in_words

if TYPE_CHECKING:
    import networkx as nx

_ANSWERS = MEANINGS.keys() - {UNLABELLED, *NON_ANSWERS}
"""No scheme's own label is among these, although it may have the name of one."""


@dataclass(frozen=True, slots=True)
class Explanation:
    """An explanation holds the links and the dates from which a relation follows.

    Iterating over it gives the links, and printing it gives them in words. It is false if nothing follows.
    """

    links: tuple[Link, ...]
    """These are in order from one mention to the other, each in the direction in which the document has it."""
    dates: tuple[str, ...]
    """These are the ids of the time expressions whose values have a part in it."""
    _words: str = field(repr=False, compare=False)

    def __iter__(self) -> Iterator[Link]:
        return iter(self.links)

    def __len__(self) -> int:
        return len(self.links)

    def __bool__(self) -> bool:
        return bool(self.links or self.dates)

    def __str__(self) -> str:
        return self._words


@dataclass(frozen=True, slots=True)
class Repair:
    """A repair is a consistent copy of a document, with the changes that made it so."""

    document: Document
    changes: tuple[tuple[Link, Link | None], ...]
    """Each old link has its replacement, which is inferred or proposed, or None if it was removed."""
    is_smallest: bool
    """This is false if the search ran out of time before it proved that no fewer changes would do."""


class Graph:
    """A graph says what the links of one document imply. `annotator.graph` makes one.

    In Jupyter it draws itself. A mention is given by its id, as a `Mention`, or as "DCT" for the document's date.

    Attributes:
        document: The document that it was made from.
        scheme: The scheme by which the labels are read and named.
    """

    def __init__(self, document: Document, scheme: Scheme, *, proposed: bool = False) -> None:
        self.document, self.scheme = document, scheme
        self._in_scheme = read_in_scheme(document, scheme)
        self._links = self._in_scheme.links
        trusted = {
            key: replace(link, origin=Origin.BULK)
            for key, link in self._links.items()
            if proposed and link.origin is Origin.PROPOSED
        }
        self._trusts_proposals = bool(trusted)
        self._graph = TemporalGraph(self._in_scheme, scheme, {**self._links, **trusted})

    def __repr__(self) -> str:
        links, conflicts = count(len(self._graph.claims), "link"), count(len(self.conflicts), "conflict")
        return f"<Graph of {self.document.name} under {self.scheme.name}: {links}, {conflicts}>"

    def _repr_html_(self) -> str:
        return self.draw()._repr_html_()

    @cached_property
    def conflicts(self) -> list[Conflict]:
        """Up to 100 sets of links that cannot all hold, and that share no link. These links imply nothing."""
        return [replace(conflict, links=self._named(conflict.keys)) for conflict in self._graph.conflicts]

    def relation(self, a: str | Mention, b: str | Mention) -> str | None:
        """Return the scheme's one label that follows for A and B, or None if the links leave that open.

        Labels that mean the same are given as one, so IDENTITY comes back as SIMULTANEOUS. Where no one label
        follows, but the pair's own link has a wider one, such as VAGUE or OVERLAP, that is returned.

        Raises:
            InputError: the document has no such mention.

        Examples:
            >>> graph = annotator.graph(annotator.read(annotator.SAMPLE_CORPUS / "timebank/bridge-closure.tml"))
            >>> graph.relation("ei4", "ei6"), graph.relation("ei6", "ei4"), graph.relation("ei2", "ei4")
            ('BEFORE', 'AFTER', None)
        """
        source, target = mention_id(self.document, a), mention_id(self.document, b)
        label = self.scheme.implied(self._graph.closure.relation(source, target))
        label = label or next((label for _, label in self._stated(source, target)), None)
        return label and self.scheme.name_of(label)

    def why(self, a: str | Mention, b: str | Mention) -> Explanation:
        """Return the shortest chain of links and dates behind all that is known of A and B.

        It may tell something although `relation` is None, such as that A starts first.

        Raises:
            InputError: the document has no such mention.

        Examples:
            >>> graph = annotator.graph(annotator.read(annotator.SAMPLE_CORPUS / "timebank/bridge-closure.tml"))
            >>> print(graph.why("ei4", "ei6"))
            “struck” (ei4) is before “radioed” (ei5)
            “radioed” (ei5) is before “alerted” (ei6)
            >>> [link.id for link in graph.why("ei4", "ei6")]
            ['l8', 'l9']
        """
        source, target = mention_id(self.document, a), mention_id(self.document, b)
        if source != target and self._graph.closure.relation(source, target) != ANYTHING:
            chain = self._graph.why(source, target)
            keys, dates = chain.keys, chain.dates
        else:
            keys, dates = tuple(key for key, _ in self._stated(source, target))[:1], ()
        lines = [link_in_words(self.document, self._links[key], self.scheme.algebra) for key in keys]
        lines += (date_in_words(self.document, time) for time in dates)
        words = "\n".join(" ".join(line.split()) for line in lines)
        return Explanation(self._named(keys), dates, words or f"Nothing is known of {source} and {target}.")

    def repair(self, *, model: ModelChoice | None = None) -> Repair:
        """Make the document consistent by changing as few asserted links as possible, as `tlinker repair` does.

        A link gets the relation that the others imply, or else the model's if that fits, or else it is removed.
        Proposed and inferred links that no longer fit are removed too.

        Args:
            model: A model as for `propose`. It chooses among equally small repairs. Without one, that choice is
                arbitrary, so a correct link may go.

        Raises:
            ModelError: the model or the spaCy pipeline is missing or damaged.

        Examples:
            >>> graph = annotator.graph(annotator.read(annotator.SAMPLE_CORPUS / "timebank/bridge-closure.tml"))
            >>> repair = graph.repair()
            >>> len(graph.conflicts), len(repair.changes), annotator.check(repair.document)
            (1, 1, [])
        """
        from annotator.workflows.repairing import Method, repair_document

        method = Method(self.scheme, None if model is None else estimator_for(model))
        repaired = repair_document(self._in_scheme, method)
        mends = {mend.key: mend for mend in (*repaired.mends, *repaired.outdated)}
        links = {key: mends[key].new if key in mends else link for key, link in self._links.items()}
        return Repair(
            rewritten(self.document, {key: link for key, link in links.items() if link}),
            tuple(
                (named(mend.old, self.scheme), mend.new and named(mend.new, self.scheme))
                for mend in mends.values()
            ),
            repaired.is_exact,
        )

    def to_networkx(self) -> "nx.MultiDiGraph":
        """Return a `networkx.MultiDiGraph` with a node for each mention and an edge for each link that counts.

        A node has `kind`, `text`, `start` and `end`, and a time also has its `value`. An edge has `relation`,
        `origin` and `in_conflict`, and any `id`, `model` and `confidence`. Links that claim nothing, such as VAGUE,
        are left out.

        Examples:
            >>> document = annotator.read(annotator.SAMPLE_CORPUS / "timebank/bridge-closure.tml")
            >>> network = annotator.graph(document).to_networkx()
            >>> network.nodes["ei4"]["text"], network.edges["ei4", "ei5", 0]["relation"]
            ('struck', 'BEFORE')
        """
        import networkx as nx

        network = nx.MultiDiGraph(name=self.document.name, scheme=self.scheme.name)
        for key, mention in self.document.mentions.items():
            network.add_node(
                key, kind=mention.kind.value, text=mention.text, start=mention.start, end=mention.end
            )
            network.nodes[key].update(_present(value=mention.attributes.get("value")))
        for key in self._graph.claims:
            link = self._links[key]
            network.add_edge(
                link.source,
                link.target,
                relation=named(link, self.scheme).relation,
                origin=link.origin.value,
                in_conflict=key in self._graph.conflicting,
                **_present(id=link.id, model=link.model, confidence=link.confidence),
            )
        return network

    def draw(self) -> Drawing:
        """Return the picture that Jupyter shows for the graph. It has 300 mentions and 700 links at most.

        Examples:
            >>> document = annotator.read(annotator.SAMPLE_CORPUS / "timebank/coastal-storm.tml")
            >>> annotator.graph(document).draw().svg[:4]
            '<svg'
        """
        from annotator.drawing.notebook import draw_graph

        return draw_graph(self._graph, trusts_proposals=self._trusts_proposals)

    def timeline(self) -> Drawing:
        """Return the first 250 mentions as bars, in one order that fits the links. Jupyter shows it.

        Examples:
            >>> document = annotator.read(annotator.SAMPLE_CORPUS / "timebank/coastal-storm.tml")
            >>> "document date" in annotator.graph(document, dates=True).timeline().svg
            True
        """
        from annotator.drawing.notebook import draw_timeline

        return draw_timeline(self._graph, trusts_proposals=self._trusts_proposals)

    def _named(self, keys: tuple[str, ...]) -> tuple[Link, ...]:
        return tuple(named(self._links[key], self.scheme) for key in keys)

    def _stated(self, source: str, target: str) -> list[tuple[str, str]]:
        """List the key and the label of each of a pair's links that holds, the narrowest first."""
        graph, scheme, found = self._graph, self.scheme, []
        for key, link in graph.asserted_on(source, target).items():
            label = link.seen_from(source).relation
            if scheme.has_own_labels:
                label = scheme.translate(label) or ""
            is_answer = label in scheme.by_label if scheme.has_own_labels else label in _ANSWERS
            if is_answer and key not in graph.conflicting and graph.closure.implies(graph.constraint(link)):
                found.append((key, label))
        return sorted(found, key=lambda stated: scheme.meanings[stated[1]].bit_count())


def _present(**attributes: Any) -> dict[str, Any]:
    """Leave out what is None, which GraphML and GEXF cannot hold."""
    return {name: value for name, value in attributes.items() if value is not None}


def graph(
    document: Document,
    scheme: SchemeChoice = DEFAULT_SCHEME,
    *,
    dates: bool = False,
    during_as_inclusion: bool = False,
    proposed: bool = False,
) -> Graph:
    """Return the graph of a document's asserted links, which answers questions about any two mentions.

    Args:
        document: The document whose links are reasoned about.
        scheme: The scheme that says what the labels mean, and in whose labels relations are given.
        dates: Whether the values of the time expressions count too, as they do in the app.
        during_as_inclusion: Whether DURING is read as IS_INCLUDED rather than as SIMULTANEOUS.
        proposed: Whether the document's proposed links are taken as true.

    Raises:
        InputError: the scheme cannot be loaded.

    Examples:
        >>> document = annotator.read(annotator.SAMPLE_CORPUS / "timebank/bridge-closure.tml")
        >>> annotator.graph(document)
        <Graph of bridge-closure.tml under timeml: 40 links, 1 conflict>
        >>> annotator.graph(document).relation("ei1", "ei2")
        'INCLUDES'

        In MATRES's labels, only the starts are compared:

        >>> annotator.graph(document, scheme="matres").relation("ei1", "ei2")
        'BEFORE'
    """
    rules = replace(load_scheme(scheme), dates=dates, during_as_inclusion=during_as_inclusion)
    if not rules.has_own_labels and has_own_labels(document.links.values()):
        advice = "To get relations in those labels, name that scheme."
        warnings.warn(f"{document.name} has links in a scheme's own labels. {advice}", stacklevel=2)
    return Graph(document, rules, proposed=proposed)


def check(
    document: Document,
    *,
    scheme: SchemeChoice = DEFAULT_SCHEME,
    during_as_inclusion: bool = False,
    dates: bool = False,
) -> list[Conflict]:
    """Return the conflicts among the document's asserted links. The list is empty if it is consistent.

    There are 100 at most, and they share no link. The options are those of `graph`.

    Raises:
        InputError: the scheme cannot be loaded.

    Examples:
        >>> document = annotator.read(annotator.SAMPLE_CORPUS / "timebank/bridge-closure.tml")
        >>> (conflict,) = annotator.check(document)
        >>> for link in conflict.links:
        ...     print(link.source, link.relation, link.target)
        ei12 BEFORE ei15
        ei14 AFTER ei15
        ei14 BEFORE ei12
    """
    rules = replace(load_scheme(scheme), dates=dates, during_as_inclusion=during_as_inclusion)
    return Graph(document, rules).conflicts
