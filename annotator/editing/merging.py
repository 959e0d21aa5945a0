"""Merging several people's work on a document by what their graphs mean."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from annotator.editing.detail_merging import merge_details
from annotator.editing.disputes import LinkDispute, Merge, Merged
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Change, Effects, OtherChange, SpanChange
from annotator.editing.remerging import carry_over, last_merged
from annotator.editing.span_merging import Work, merge_spans
from annotator.editing.verdicts import AlignedWork, judge
from annotator.timeml.anchoring import Anchoring
from annotator.timeml.document import Document
from annotator.timeml.links import Link, Pair, pair_of
from annotator.timeml.scheme import Scheme


def merge(draft: Draft, works: Sequence[Work], scheme: Scheme) -> tuple[Merge, Effects]:
    """The disputes, and what turns the adjudication's draft into all that is agreed.

    `judge` says when a link is agreed. When merging again, the adjudicator's work is carried over.
    """
    source, old = draft.document.source, last_merged(draft)
    earlier = old.every_span() if old else []
    merged_ids = {key for key, _ in earlier}
    earlier += [(key, span) for key, span in draft.markables.items() if key not in merged_ids]
    spans = merge_spans(source, works, earlier, draft.used_ids(), scheme.attributes)
    aligned = [AlignedWork(work, spans.ids[work.owner], scheme) for work in works]
    in_file: dict[Pair, dict[str, Link]] = defaultdict(dict)
    for key, link in source.links.items():
        if link.asserted and source.is_sound(link):
            in_file[link.pair][key] = link
    links = _defective(source, works, spans.markables)
    disputes, agreed = [], 0
    for pair in sorted({pair for work in aligned for pair in work.links}):
        verdict = judge(pair, aligned, scheme, source.dialect)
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
        new = carry_over(draft, old, new, scheme)
    new, others = merge_details(draft, aligned, new)
    return new.merge, Effects(
        Change.between(draft.links, new.links),
        SpanChange.between(draft.markables, new.markables),
        OtherChange.between(draft.other_links, others),
    )


def merged_anchoring(draft: Draft, works: Sequence[Work]) -> Anchoring:
    """Return the anchoring that everyone has, unless they differ or the adjudicator has chosen one."""
    theirs = {work.document.anchoring for work in works}
    if any(edit.action is Action.SET_ANCHORING for edit in draft.done):
        return draft.anchoring
    return theirs.pop() if len(theirs) == 1 else draft.document.source.anchoring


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
