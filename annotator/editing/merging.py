"""Merging several people's work on a document by what their graphs mean."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from annotator.algebra.relations import ANYTHING, Relation
from annotator.editing.disputes import LinkDispute, Merge, Merged, Opinion
from annotator.editing.draft import Draft
from annotator.editing.edits import Change, Changes, SpanChange, SpanChanges
from annotator.editing.remerging import carry_over, last_merged
from annotator.editing.span_merging import Work, care, merge_spans
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import NO_RELATION, label_for
from annotator.timeml.links import Link, Pair, pair_of
from annotator.timeml.scheme import Scheme


class _AlignedWork:
    """This is one person's work, with its links in the merged document's ids."""

    def __init__(self, work: Work, ids: Mapping[str, str], scheme: Scheme) -> None:
        self.owner = work.owner
        self.graph = TemporalGraph(work.document, scheme, work.links)
        self._own = {merged: own for own, merged in ids.items()}
        self.links: dict[Pair, list[Link]] = defaultdict(list)
        """Each link is read from the first mention of its pair."""
        for link in work.links.values():
            if link.asserted and work.document.is_sound(link) and link.source in ids and link.target in ids:
                renamed = replace(link, source=ids[link.source], target=ids[link.target], id=None)
                self.links[renamed.pair].append(renamed.seen_from(renamed.pair[0]))

    def implied(self, pair: Pair) -> Relation:
        if not self.has(pair):
            return ANYTHING
        return self.graph.closure.relation(self._own[pair[0]], self._own[pair[1]])

    def has(self, pair: Pair) -> bool:
        return pair[0] in self._own and pair[1] in self._own

    def holds(self, pair: Pair, claim: Relation) -> bool:
        """A link that is caught in a conflict implies nothing, but they did give it."""
        said = [self.implied(pair), *map(self.graph.meaning, self.links.get(pair, ()))]
        return any(not relation & ~claim for relation in said)


def merge(draft: Draft, works: Sequence[Work], scheme: Scheme) -> tuple[Merge, Changes, SpanChanges]:
    """The disputes, and what turns the adjudication's draft into all that is agreed.

    A link is agreed if everyone gave it, in either direction, or has a graph that implies it. When merging
    again, the adjudicator's work is carried over.
    """
    source, old = draft.document.source, last_merged(draft)
    earlier = old.every_span() if old else []
    merged_ids = {key for key, _ in earlier}
    earlier += [(key, span) for key, span in draft.markables.items() if key not in merged_ids]
    spans = merge_spans(source, works, earlier, draft.used_ids())
    aligned = [_AlignedWork(work, spans.ids[work.owner], scheme) for work in works]
    in_file: dict[Pair, dict[str, Link]] = defaultdict(dict)
    for key, link in source.links.items():
        if link.asserted and source.is_sound(link):
            in_file[link.pair][key] = link
    links = _defective(source, works, spans.markables)
    disputes, agreed = [], 0
    for pair in sorted({pair for work in aligned for pair in work.links}):
        verdict = _verdict(source, pair, aligned)
        if isinstance(verdict, Link):
            agreed += verdict.claims_relation
            links |= _placed(verdict, in_file[pair])
        elif verdict:
            disputes.append(LinkDispute(*pair, verdict, next(iter(in_file[pair]), None)))
    bases = {work.owner: work.basis for work in works}
    new = Merged(
        Merge(bases, tuple(disputes), tuple(spans.disputes), agreed, spans.left_out), links, spans.markables
    )
    if old:
        new = carry_over(draft, old, new)
    return (
        new.merge,
        Change.between(draft.links, new.links),
        SpanChange.between(draft.markables, new.markables),
    )


def _verdict(source: Document, pair: Pair, aligned: Sequence[_AlignedWork]) -> Link | tuple[Opinion, ...]:
    """The agreed link, or else the opinions in dispute, which are none if there is nothing to keep or decide."""
    meaning = aligned[0].graph.meaning
    given = sorted(
        (link for work in aligned for link in work.links.get(pair, ())), key=lambda link: -care(link.origin)
    )
    claims = [link for link in given if meaning(link) != ANYTHING]
    if not claims:
        unopposed = (
            pair in work.links or (work.has(pair) and work.implied(pair) == ANYTHING) for work in aligned
        )
        return given[0] if all(unopposed) else ()
    relations = {meaning(link) for link in claims}
    finest = min(claims, key=lambda link: meaning(link).bit_count())
    if all(work.holds(pair, relation) for work in aligned for relation in relations) and not any(
        meaning(finest) & ~relation for relation in relations
    ):
        # IDENTITY and SIMULTANEOUS, say, agree on the order only.
        labels = {link.relation for link in claims if meaning(link) == meaning(finest)}
        plain = source.dialect.spell(label_for(meaning(finest)) or finest.relation)
        return finest if len(labels) == 1 else replace(finest, relation=plain)
    grouped: dict[tuple[str, bool], list[str]] = defaultdict(list)
    for work in aligned:
        for label in dict.fromkeys(link.relation for link in work.links.get(pair, ())):
            grouped[label, True].append(work.owner)
        if pair not in work.links:
            implied = source.dialect.spell(label_for(work.implied(pair)) or NO_RELATION)
            grouped[implied, False].append(work.owner)
    return tuple(Opinion(tuple(people), *answer) for answer, people in grouped.items())


def _placed(link: Link, in_file: Mapping[str, Link]) -> dict[str, Link]:
    """The file's own elements are kept where they say the same, and one is changed where they do not."""
    same = {key: old for key, old in in_file.items() if old.seen_from(link.source).relation == link.relation}
    for key, old in () if same else in_file.items():
        return {key: replace(link.seen_from(old.source), id=old.id)}
    return same or {" ".join(link.pair): link}


def _defective(source: Document, works: Sequence[Work], kept: Collection[str]) -> dict[str, Link]:
    """The file's defective links stay, as in any export, unless someone deleted them or one of their ends."""
    editors = [work for work in works if work.document.content == source.content]
    return {
        key: link
        for key, link in source.links.items()
        if not source.is_sound(link)
        and all(work.links.get(key) == link for work in editors)
        and all(end in kept or end not in source.mentions for end in pair_of(link.source, link.target))
    }
