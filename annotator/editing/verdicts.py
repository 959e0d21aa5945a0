"""Whether several people agree on the relation of one pair, and otherwise what each of them says."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from annotator.algebra.relations import ANYTHING, Relation
from annotator.editing.disputes import Opinion
from annotator.editing.span_merging import Work, care
from annotator.timeml.dialect import Dialect
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import NO_RELATION, UNLABELLED, label_for
from annotator.timeml.links import Link, Pair
from annotator.timeml.scheme import Scheme

Verdict = Link | tuple[Opinion, ...]
"""The agreed link, or else the opinions in dispute, which are none if there is nothing to keep or decide."""


class AlignedWork:
    """This is one person's work, with its links in the merged document's ids."""

    def __init__(self, work: Work, ids: Mapping[str, str], scheme: Scheme) -> None:
        self.owner, self.ids = work.owner, ids
        self.graph = TemporalGraph(work.document, scheme, work.links)
        self._own = {merged: own for own, merged in ids.items()}
        self.links: dict[Pair, list[Link]] = defaultdict(list)
        """Each link is read from the first mention of its pair. Its signal is merged apart from it."""
        for link in work.links.values():
            if link.asserted and work.document.is_sound(link) and link.source in ids and link.target in ids:
                renamed = replace(
                    link, source=ids[link.source], target=ids[link.target], id=None, signal=None
                )
                self.links[renamed.pair].append(renamed.seen_from(renamed.pair[0]))

    def own_pair(self, pair: Pair) -> Pair:
        """Return a pair that they have, in their own ids and in the same direction."""
        return self._own[pair[0]], self._own[pair[1]]

    def has(self, pair: Pair) -> bool:
        return pair[0] in self._own and pair[1] in self._own

    def is_off_timeline(self, pair: Pair) -> bool:
        return any(self._own.get(end) in self.graph.document.off_timeline for end in pair)


class _View:
    """This is what one person's work says of one pair."""

    def __init__(self, work: AlignedWork, pair: Pair, *, counts: bool) -> None:
        self.owner, self.has_pair = work.owner, counts and work.has(pair)
        self.links = work.links.get(pair, []) if self.has_pair else []
        self.implied = work.graph.closure.relation(*work.own_pair(pair)) if self.has_pair else ANYTHING
        self._said = [self.implied, *map(work.graph.meaning, self.links)]

    def holds(self, claim: Relation) -> bool:
        """A link that is caught in a conflict implies nothing, but they did give it."""
        return any(not relation & ~claim for relation in self._said)


def judge(pair: Pair, aligned: Sequence[AlignedWork], scheme: Scheme, dialect: Dialect) -> Verdict:
    """Compare what people say of a pair that at least one of them has linked.

    Where the scheme lists its pairs, everyone must have the same label for it, whether given or implied. Elsewhere
    it is enough that each person's graph holds what the others gave.

    Someone who took an end off the timeline has no answer. If everyone did, the links that they kept are compared,
    so that those stay in the document as they do in each person's own.
    """
    is_asked = not all(work.is_off_timeline(pair) for work in aligned)
    views = [_View(work, pair, counts=not (is_asked and work.is_off_timeline(pair))) for work in aligned]
    given = sorted((link for view in views for link in view.links), key=lambda link: -care(link.origin))
    if not given:
        return ()
    if scheme.pairs.lists:
        if all(view.links for view in views) and len({link.relation for link in given}) == 1:
            return given[0]
    elif (found := _by_meaning(views, given, scheme, dialect)) is not None:
        return found
    opinions = _opinions(views, scheme, dialect)
    labels = {opinion.relation for opinion in opinions}
    if uses_labels(scheme) and len(labels) == 1:
        return () if opinions[0].is_absent else _with_label(labels.pop(), views, given, scheme)
    return opinions


def uses_labels(scheme: Scheme) -> bool:
    """Whether people's answers are compared and shown in the scheme's labels, however they are stored."""
    return scheme.pairs.lists or scheme.has_own_labels


def offered_label(label: str, scheme: Scheme) -> str:
    """Return the label under which a stored answer is put to the adjudicator."""
    is_translated = uses_labels(scheme) and (scheme.pairs.lists or label != NO_RELATION)
    return (scheme.translate(label) if is_translated else None) or label


def _by_meaning(
    views: Sequence[_View], given: Sequence[Link], scheme: Scheme, dialect: Dialect
) -> Verdict | None:
    """Return None if the graphs differ on the pair."""

    def meaning(link: Link) -> Relation:
        return scheme.meanings[link.relation]

    claims = [link for link in given if meaning(link) != ANYTHING]
    if not claims:
        unopposed = (view.links or (view.has_pair and view.implied == ANYTHING) for view in views)
        return given[0] if all(unopposed) else ()
    relations = {meaning(link) for link in claims}
    finest = min(claims, key=lambda link: meaning(link).bit_count())
    if any(meaning(finest) & ~relation for relation in relations) or not all(
        view.holds(relation) for view in views for relation in relations
    ):
        return None
    # IDENTITY and SIMULTANEOUS, say, agree on the order only.
    if len({link.relation for link in claims if meaning(link) == meaning(finest)}) == 1:
        return finest
    plain = scheme.translate(finest.relation) if scheme.has_own_labels else label_for(meaning(finest))
    return replace(finest, relation=dialect.spell(plain or finest.relation))


def _opinions(views: Sequence[_View], scheme: Scheme, dialect: Dialect) -> tuple[Opinion, ...]:
    grouped: dict[tuple[str, bool], Opinion] = {}
    for view in views:
        for opinion in dict.fromkeys(_opinions_of(view, scheme, dialect)):
            alike = grouped.get((opinion.relation, opinion.linked), opinion)
            grouped[opinion.relation, opinion.linked] = replace(
                alike, people=(*alike.people, view.owner), overrules=alike.overrules or opinion.overrules
            )
    return tuple(grouped.values())


def _opinions_of(view: _View, scheme: Scheme, dialect: Dialect) -> list[Opinion]:
    """A link that the scheme has no label for is shown as it is, unless the person's other links imply a label."""
    stored = [link.relation for link in view.links]
    if not uses_labels(scheme):
        implied = dialect.spell(label_for(view.implied) or NO_RELATION)
        return [Opinion((), label) for label in stored] or [Opinion((), implied, linked=False)]
    follows = scheme.implied(view.implied)
    if labels := [offered_label(label, scheme) for label in stored if scheme.translate(label)]:
        return [Opinion((), label, overrules=follows not in (None, label)) for label in labels]
    foreign = [Opinion((), label) for label in stored if label != UNLABELLED and not follows]
    return foreign or [Opinion((), follows or NO_RELATION, linked=False)]


def _with_label(label: str, views: Sequence[_View], given: Sequence[Link], scheme: Scheme) -> Link:
    """A link that says more than the agreed label stays as it is only if everyone holds all that it says."""
    held = (
        link
        for link in given
        if offered_label(link.relation, scheme) == label
        and all(view.holds(scheme.meanings[link.relation]) for view in views)
    )
    return min(
        held,
        key=lambda link: (scheme.meanings[link.relation].bit_count(), link.relation != label),
        default=replace(given[0], relation=label),
    )
