"""Two people's versions of one document, compared in a scheme's labels, on its pairs and with its attributes."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace

from annotator.scoring.alignment import align
from annotator.scoring.bootstrap import Confusion, agreed
from annotator.scoring.comparison import Comparison, Version, compare
from annotator.scoring.naming import reported_name
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.label_sets import LabelSet
from annotator.timeml.labels import UNLABELLED
from annotator.timeml.links import Link, Origin, Pair, pair_of
from annotator.timeml.markables import AXIS, OWN, Kind, Markable
from annotator.timeml.scheme import Scheme
from annotator.timeml.sheet import Sheet

NO_VALUE = "(none)"
"""This stands for an attribute that was not given, and for the axis of an event that is on the timeline."""
FIRST, SECOND, EITHER = "first", "second", "either"
UNSHARED, OFF_TIMELINE, OPEN = "unshared", "off_timeline", "open"
"""These are the reasons for which a listed pair is not compared. A pair counts under the first that applies."""


@dataclass(frozen=True, slots=True)
class ListedPairs:
    """These are the counts for the pairs that a scheme lists in one document."""

    labels: Confusion
    """The pairs that have an answer from both, given or implied."""
    answered: Confusion
    """Of those, the pairs that both answered themselves."""
    left_out: Counter[tuple[str, str]]
    """The other pairs, by the reason and by whether it applies to `FIRST`, `SECOND` or `EITHER`."""
    unlisted: tuple[int, int]
    """Each person answered this many pairs that are not on their list."""
    two_labels: int
    inherited: int


@dataclass(frozen=True, slots=True)
class SchemeCounts:
    """These are the counts that a scheme adds to a document's comparison."""

    listed: ListedPairs | None
    unsayable: tuple[int, int]
    """Each person has this many links for which the scheme has no label."""
    axes: Confusion
    attributes: Mapping[tuple[Kind, str], Confusion]
    remarks: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class SchemeComparison(Comparison):
    """This is a comparison whose `labels` have the scheme's names."""

    own: SchemeCounts


def compare_in_scheme(name: str, first: Version, second: Version, scheme: Scheme) -> SchemeComparison:
    """Compare as `compare` does. If the scheme lists its pairs, each version must bring its list."""
    versions, own_labels = (first, second), scheme.algebra if isinstance(scheme.algebra, LabelSet) else None
    ours, theirs = (_translated(version, scheme) if own_labels else version for version in versions)
    general = compare(name, ours, theirs, scheme.meanings, own_labels)
    matched = align(first.document, second.document)
    listed = None
    if scheme.pairs.lists:
        ids = {key: matched.get(key, f"unmatched {key}") for key in second.document.mentions}
        sheets = (
            _Answers(first, scheme, {key: key for key in first.document.mentions}),
            _Answers(second, scheme, ids),
        )
        listed = _listed_pairs(*sheets, is_one_file=first.document.content == second.document.content)
        general = replace(
            general,
            labels=listed.labels,
            foreign_labels=0,
            two_labels=listed.two_labels,
            inherited=listed.inherited,
            disputed_pairs=listed.labels.total() - agreed(listed.labels),
            consistent=(not sheets[0].graph.conflicts, not sheets[1].graph.conflicts),
        )
    elif own_labels:
        named = {
            (scheme.name_of(one), scheme.name_of(other)): times
            for (one, other), times in general.labels.items()
        }
        general = replace(general, labels=Counter(named))
    spans = list(_shared_spans(first.document, second.document, matched))
    asked = {end for pair in first.listed for end in pair} | {
        matched.get(end) for pair in second.listed for end in pair
    }
    events = [both for key, both in spans if both[0].kind is Kind.EVENT and (listed is None or key in asked)]
    own = SchemeCounts(
        listed,
        (_unsayable(first, scheme), _unsayable(second, scheme)),
        _values(events, AXIS),
        {
            (kind, attribute.removeprefix(OWN)): _values(
                [both for _, both in spans if both[0].kind is kind], attribute
            )
            for kind, attributes in scheme.attributes.items()
            for attribute in attributes
        },
        tuple(dict.fromkeys(f"{name}: {version.remark}" for version in versions if version.remark)),
    )
    return SchemeComparison(
        **{field.name: getattr(general, field.name) for field in fields(general)}, own=own
    )


def _translated(version: Version, scheme: Scheme) -> Version:
    """A link for which the scheme has no label stays as it is, and so does "no relation"."""
    links = {
        key: replace(link, relation=label)
        if link.claims_relation and (label := scheme.translate(link.relation))
        else link
        for key, link in version.links.items()
    }
    return replace(version, links=links)


def _answers_of(version: Version) -> Iterator[Link]:
    for link in version.links.values():
        if link.asserted and link.relation != UNLABELLED and version.document.is_sound(link):
            yield link


def _unsayable(version: Version, scheme: Scheme) -> int:
    if not (scheme.has_own_labels or scheme.pairs.lists):
        return 0
    return sum(scheme.translate(link.relation) is None for link in _answers_of(version))


class _Answers:
    """This is one person's sheet as the app shows it, with the mentions renamed by `ids`."""

    def __init__(self, version: Version, scheme: Scheme, ids: Mapping[str, str]) -> None:
        self.graph = TemporalGraph(version.document, scheme, version.links)
        sheet = Sheet(self.graph, version.listed)
        self.listed = {pair_of(ids[source], ids[target]): ids[source] for source, target in version.listed}
        """Each pair has the end from which it is listed."""
        self.off_timeline = {ids[key] for key in version.document.off_timeline if key in ids}
        self.links = {
            pair_of(ids[link.source], ids[link.target]): Link(
                ids[link.source], link.relation, ids[link.target], link.origin
            )
            for link in sheet.links()
        }
        labels: dict[Pair, set[str]] = {}
        for link in _answers_of(version):
            if label := scheme.translate(link.seen_from(link.pair[0]).relation):
                labels.setdefault(pair_of(ids[link.source], ids[link.target]), set()).add(label)
        self.two_labels = {pair for pair, given in labels.items() if len(given) > 1}
        self.unlisted = len(labels.keys() - self.listed.keys())

    def lacks(self, pair: Pair) -> str:
        """Return the reason why this person has no answer for a pair, or nothing if they have one."""
        if pair not in self.listed:
            return UNSHARED
        if not self.off_timeline.isdisjoint(pair):
            return OFF_TIMELINE
        return "" if pair in self.links else OPEN


def _listed_pairs(first: _Answers, second: _Answers, *, is_one_file: bool) -> ListedPairs:
    labels: Confusion = Counter()
    answered: Confusion = Counter()
    left_out: Counter[tuple[str, str]] = Counter()
    scheme, two_labels, inherited = first.graph.scheme, 0, 0
    for pair, source in (second.listed | first.listed).items():
        lacking = {FIRST: first.lacks(pair), SECOND: second.lacks(pair)}
        if reason := next((why for why in (UNSHARED, OFF_TIMELINE, OPEN) if why in lacking.values()), None):
            left_out.update(
                (reason, side) for side, why in {**lacking, EITHER: reason}.items() if why == reason
            )
            continue
        ours, theirs = (side.links[pair].seen_from(source) for side in (first, second))
        cell = reported_name(ours.relation, scheme), reported_name(theirs.relation, scheme)
        labels[cell] += 1
        if ours.asserted and theirs.asserted:
            answered[cell] += 1
        two_labels += pair in first.two_labels or pair in second.two_labels
        inherited += is_one_file and ours.origin is theirs.origin is Origin.FILE
    return ListedPairs(labels, answered, left_out, (first.unlisted, second.unlisted), two_labels, inherited)


def _shared_spans(
    first: Document, second: Document, matched: Mapping[str, str]
) -> Iterator[tuple[str, tuple[Markable, Markable]]]:
    """Yield the first's id and both people's spans, for each event instance and time that both marked."""
    for second_id, first_id in matched.items():
        if first.mentions[first_id] is not first.creation_time:
            yield first_id, (first.markables[first_id], second.markables[second_id])


def _values(spans: list[tuple[Markable, Markable]], attribute: str) -> Confusion:
    def value(span: Markable) -> str:
        return span.attributes.get(attribute, "").strip() or NO_VALUE

    return Counter((value(ours), value(theirs)) for ours, theirs in spans)
