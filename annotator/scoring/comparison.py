"""Two people's versions of one document, compared. Neither is the reference."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from annotator.algebra.algebras import ALGEBRAS
from annotator.algebra.conflicts import find_conflicts
from annotator.algebra.relations import ANYTHING, Constraint, Relation
from annotator.scoring.alignment import align, have_same_letters
from annotator.scoring.bootstrap import Confusion
from annotator.scoring.graphs import ScoredGraph, Tally, awareness, narrowest_labels, strict_and_relaxed
from annotator.scoring.spans import STRICT, SpanTally, score_spans
from annotator.timeml.attributes import stated_attributes
from annotator.timeml.document import Document
from annotator.timeml.label_sets import LabelSet
from annotator.timeml.labels import MEANINGS, UNLABELLED, inverse, label_name
from annotator.timeml.links import Link, Origin, Pair
from annotator.timeml.markables import Kind

OWN_LABELS = "scheme"
"""Among the closures, this key takes the place of the algebras if a scheme has its own labels."""


@dataclass(frozen=True, slots=True)
class Version:
    """A version is a document with the spans and links that one person gave it."""

    document: Document
    links: Mapping[str, Link]
    listed: Sequence[Pair] = ()
    """The pairs that the scheme lists in this version, if it lists any."""
    remark: str = ""
    """This says so if the scheme's table does not fit the document."""


@dataclass(frozen=True, slots=True)
class Overlap:
    """How many things each person has, and how many both have."""

    first: int
    second: int
    both: int

    @property
    def either(self) -> int:
        return self.first + self.second - self.both


@dataclass(frozen=True, slots=True)
class Comparison:
    """A comparison holds only counts, so that documents can be pooled. In a tally, the first person is gold."""

    name: str
    spans: Mapping[Kind, SpanTally]
    pairs: Overlap
    pairs_on_shared_mentions: Overlap
    refused: int
    """Pairs that one linked, and the other answered with "no relation" or "cannot tell"."""
    labels: Confusion
    two_labels: int
    """Of the pairs in `labels`, those on which someone has different labels."""
    inherited: int
    """Of the pairs in `labels`, those that both have from one and the same file."""
    closures: Mapping[str, Tally]
    """By algebra, the pairs that each closure gives one simple relation, and those given the same."""
    awareness: Tally
    disputed_pairs: int
    """Those on which one person claims something that the other neither gave nor implies."""
    consistent: tuple[bool, bool]
    same_text: bool
    disputed_attributes: int = 0
    """Events and times that both marked on the same words, with another class, value or other attribute."""
    foreign_labels: int = 0
    """Pairs that both linked, but that are not in `labels` because one has some other scheme's own label."""

    @property
    def disputed_spans(self) -> int:
        """Those that the other person lacks, or marked with another extent or other attributes."""
        unmatched = sum(
            tally.gold + tally.system - 2 * tally.matches[STRICT] for tally in self.spans.values()
        )
        return unmatched + self.disputed_attributes


def labels_by_pair(
    links: Iterable[Link], ranks: Mapping[str, int], meanings: Mapping[str, Relation] = MEANINGS
) -> dict[Pair, list[str]]:
    """Each pair in the order of `ranks`, with its different labels read in that direction.

    The one that counts comes first: the most precise, then one written in that direction, then the earliest.

    >>> labels_by_pair([Link("a", "VAGUE", "b"), Link("b", "AFTER", "a")], {"a": 0, "b": 1})
    {('a', 'b'): ['BEFORE', 'VAGUE']}
    """
    given: dict[Pair, dict[str, bool]] = {}
    for link in links:
        if ranks[link.source] < ranks[link.target]:
            given.setdefault((link.source, link.target), {})[link.relation] = False
        else:
            given.setdefault((link.target, link.source), {}).setdefault(inverse(link.relation), True)

    def ranked(labels: dict[str, bool]) -> list[str]:
        return sorted(
            labels, key=lambda label: (meanings[label].bit_count(), label == UNLABELLED, labels[label])
        )

    return {pair: ranked(labels) if len(labels) > 1 else [*labels] for pair, labels in given.items()}


class _Side:
    """What one person asserts, with the mentions renamed by `ids`."""

    def __init__(
        self,
        version: Version,
        ids: Mapping[str, str],
        ranks: Mapping[str, int],
        meanings: Mapping[str, Relation],
    ) -> None:
        links = [
            Link(ids[link.source], link.relation, ids[link.target], link.origin)
            for link in version.links.values()
            if link.asserted and version.document.is_sound(link)
        ]
        self.linked = labels_by_pair((link for link in links if link.claims_relation), ranks, meanings)
        refusals = labels_by_pair((link for link in links if not link.claims_relation), ranks)
        self.refused = refusals.keys() - self.linked.keys()
        self.edited = labels_by_pair((link for link in links if link.origin is not Origin.FILE), ranks).keys()
        # In text order, so that nothing depends on the order or direction of a file's links.
        self.claims = [
            Constraint(source, meanings[label], target)
            for source, target in sorted(self.linked, key=lambda pair: (ranks[pair[1]], -ranks[pair[0]]))
            for label in sorted(self.linked[source, target])
            if meanings[label] != ANYTHING
        ]
        excluded = find_conflicts(self.claims).excluded
        self.consistent = not excluded
        self.graph = ScoredGraph(claim for at, claim in enumerate(self.claims) if at not in excluded)

    def unconfirmed_by(self, other: "_Side") -> set[Pair]:
        stated = set(other.claims)
        return {
            (claim.source, claim.target)
            for claim in self.claims
            if claim not in stated and not other.graph.closure.implies(claim)
        }


def compare(
    name: str,
    first: Version,
    second: Version,
    meanings: Mapping[str, Relation] = MEANINGS,
    own_labels: LabelSet | None = None,
) -> Comparison:
    """Mentions are matched by their place in the text. Links in a conflict count as answers, but imply nothing.

    With `own_labels`, a link that has none of them links its pair, but has no label to compare.
    """
    matched = align(first.document, second.document)
    ids = {key: matched.get(key, f"unmatched {key}") for key in second.document.mentions}
    ranks = {key: at for at, key in enumerate(dict.fromkeys([*first.document.mentions, *ids.values()]))}
    a = _Side(first, {key: key for key in first.document.mentions}, ranks, meanings)
    b = _Side(second, ids, ranks, meanings)
    both, shared = a.linked.keys() & b.linked.keys(), set(matched.values())
    labelled = {pair for pair in both if UNLABELLED not in (a.linked[pair][0], b.linked[pair][0])}
    foreign: set[Pair] = set()
    if own_labels:
        known = {choice.label for choice in own_labels.choices}
        labelled = {pair for pair in labelled if {a.linked[pair][0], b.linked[pair][0]} <= known}
        closures = {OWN_LABELS: narrowest_labels(a.graph, b.graph, own_labels)}
    else:
        foreign = {
            pair
            for pair in labelled
            for side in (a, b)
            if label_name(side.linked[pair][0]) != side.linked[pair][0]
        }
        labelled -= foreign
        closures = {
            key: strict_and_relaxed(a.graph, b.graph, algebra)[0] for key, algebra in ALGEBRAS.items()
        }
    on_shared = [sum(shared.issuperset(pair) for pair in side.linked) for side in (a, b)]
    is_one_file = first.document.content == second.document.content
    return Comparison(
        name,
        score_spans(first.document, second.document),
        Overlap(len(a.linked), len(b.linked), len(both)),
        Overlap(on_shared[0], on_shared[1], len(both)),
        len(a.refused & b.linked.keys()) + len(b.refused & a.linked.keys()),
        Counter((a.linked[pair][0], b.linked[pair][0]) for pair in labelled),
        sum(len(a.linked[pair]) > 1 or len(b.linked[pair]) > 1 for pair in labelled),
        len(labelled - a.edited - b.edited) if is_one_file else 0,
        closures,
        awareness(a.graph, b.graph),
        len(a.unconfirmed_by(b) | b.unconfirmed_by(a)),
        (a.consistent, b.consistent),
        have_same_letters(
            *(version.document.text[slice(*version.document.body)] for version in (first, second))
        ),
        _disputed_attributes(first.document, second.document, matched),
        len(foreign),
    )


def _disputed_attributes(first: Document, second: Document, matched: Mapping[str, str]) -> int:
    """The document's date counts too, and an event counts once however many instances it has."""
    extents = set()
    for second_id, first_id in matched.items():
        mention = first.mentions[first_id]
        has_same_words = have_same_letters(mention.text, second.mentions[second_id].text)
        said = stated_attributes(first.markables[first_id]), stated_attributes(second.markables[second_id])
        if (has_same_words or mention is first.creation_time) and said[0] != said[1]:
            extents.add((mention.start, mention.end))
    return len(extents)
