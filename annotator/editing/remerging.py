"""Carrying an adjudicator's work into a new merge.

Three states are compared: what the last merge gave, what the adjudicator has made of it, and what people's work merges
to now. The adjudicator's version of a pair, or of a stretch of text, stays unless people's answers there have changed.
If they have, it becomes one more side of a dispute. Nothing that the adjudicator did is dropped without a question.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeVar

import networkx as nx

from annotator.editing.disputes import LinkDispute, Merge, Merged, Opinion, Side, SpanDispute, Topic
from annotator.editing.draft import Draft
from annotator.editing.span_merging import overlapping_runs, signature, standing_in
from annotator.editing.verdicts import offered_label
from annotator.timeml.document import Document
from annotator.timeml.labels import NO_RELATION
from annotator.timeml.links import Link, Pair
from annotator.timeml.markables import Markable
from annotator.timeml.scheme import Scheme

T = TypeVar("T")
_Answers = Collection[tuple[str, Hashable]]
"""Each log's owner, with each answer that they gave."""


def last_merged(draft: Draft) -> Merged | None:
    """What the merge in force gave, without anything that the adjudicator did before or after it."""
    if draft.merge is None:
        return None
    links: dict[str, Link | None] = dict(draft.links)
    markables: dict[str, Markable | None] = dict(draft.markables)
    for edit in reversed(draft.done):
        if edit.merge:
            break
        links |= {change.key: change.before for change in reversed(edit.changes)}
        markables |= {change.key: change.before for change in reversed(edit.spans)}
    links |= draft.merge.overridden_links
    markables |= draft.merge.overridden_spans
    # Older logs record no overrides. The only work that their merges carried over was on disputed pairs.
    agreed = {key: link for key, link in links.items() if link and link.pair not in draft.merge.by_pair}
    return Merged(draft.merge, agreed, {key: span for key, span in markables.items() if span})


def carry_over(draft: Draft, old: Merged, new: Merged, scheme: Scheme) -> Merged:
    """`new` with the work that the draft has done on `old`."""
    own_links = _own(draft.links, old.links, old.merge.overridden_links)
    own_spans = _own(draft.markables, old.markables, old.merge.overridden_spans)
    pairs = [link.pair for link in own_links.values()]
    pairs += [dispute.pair for dispute in old.merge.links if dispute.reopened]
    pairs += [link.pair for link in draft.other_links.values() if _has_worked_on(old.merge, link.pair)]
    linked = {end for pair in pairs if draft.markables.keys() >= {*pair} for end in pair}
    markables, span_disputes = _carry_spans(draft, old, new, own_spans, linked)
    absent = {key for merged in (old, new) for key, _ in merged.every_span()} - markables.keys()
    undecided = {key for dispute in span_disputes if dispute.reopened for key in dispute.ids}
    links, link_disputes = _carry_links(draft, old, new, own_links, absent, undecided, scheme)
    reopened = {dispute.pair for dispute in link_disputes if dispute.reopened}
    merge = replace(
        new.merge,
        links=tuple(link_disputes),
        spans=tuple(span_disputes),
        overridden_links=_overridden(new.links, links, own_links),
        overridden_spans=_overridden(new.markables, markables, own_spans),
        settled=tuple(
            subject
            for subject in old.merge.settled
            if subject[0] is Topic.RELATION and subject[1:] not in reopened
        ),
    )
    return Merged(merge, links, markables)


def _has_worked_on(merge: Merge, pair: Pair) -> bool:
    """Whether the SLINKs and ALINKs of a pair are the adjudicator's own."""
    asked = merge.by_subject.get(Topic.OTHER_LINKS.on(pair))
    return merge.has_settled(Topic.OTHER_LINKS, pair) or bool(asked and asked.reopened)


def _own(drafted: Mapping[str, T], merged: Mapping[str, T], overridden: Collection[str]) -> dict[str, T]:
    """The links or the spans that the adjudicator made, before the last merge or after it."""
    return {key: made for key, made in drafted.items() if merged.get(key) != made or key in overridden}


def _overridden(merged: Mapping[str, T], kept: Mapping[str, T], own: Mapping[str, T]) -> dict[str, T | None]:
    """The adjudicator's work stays theirs even where everyone has come to say the same."""
    return {
        key: merged.get(key) for key in {**merged, **kept} if merged.get(key) != kept.get(key) or key in own
    }


def have_changed(before: _Answers, now: _Answers) -> bool:
    """A person who joins or leaves changes nothing, unless an answer comes or goes with them."""
    staying = {owner for owner, _ in before} & {owner for owner, _ in now}
    first, second = (
        ({answer for _, answer in answers}, {given for given in answers if given[0] in staying})
        for answers in (before, now)
    )
    return first != second


def _carry_spans(
    draft: Draft, old: Merged, new: Merged, edited: Mapping[str, Markable], linked: set[str]
) -> tuple[dict[str, Markable], list[SpanDispute]]:
    """`edited` are the adjudicator's own spans, and `linked` are those at which their own links end.

    A stretch is waiting if an earlier merge reopened it and it is still undecided.
    """
    old_disputes, new_disputes = old.merge.by_span, {dispute.ids[0]: dispute for dispute in new.merge.spans}
    markables: dict[str, Markable] = {}
    disputes: list[SpanDispute] = []
    for keys in _stretches(draft, old, new):
        own, base, fresh = (_among(keys, state.markables) for state in (draft, old, new))
        before, now = _sides(old, keys), _sides(new, keys)
        has_changed = have_changed(*(_signatures(sides) for sides in (before, now)))
        is_worked_on = own != base or bool(edited.keys() & keys or linked.intersection(keys) - fresh.keys())
        waiting = [
            old_disputes[key]
            for key, span in own.items()
            if not span.reviewed and key in old_disputes and old_disputes[key].reopened
        ]
        # If the adjudicator had tagged nothing, the spans on show only stand in for another side.
        if waiting and not waiting[0].sides[-1].markables and linked.isdisjoint(keys):
            own = {key: span for key, span in own.items() if span.reviewed}
        if not waiting and not (is_worked_on and has_changed):
            markables |= own if is_worked_on else fresh
            disputes += [new_disputes[key] for key in keys if key in new_disputes]
        elif len(now) == 1 and signature(now[0].markables) == signature(own):
            markables |= {key: span if span.reviewed else fresh[key] for key, span in own.items()}
        else:
            earlier = Side((), own)
            is_as_left = not has_changed and not all(span.reviewed for span in own.values())
            markables |= own if is_as_left else standing_in([earlier, *now])
            disputes.append(SpanDispute((*now, earlier)))
    return markables, disputes


def _stretches(draft: Draft, old: Merged, new: Merged) -> list[list[str]]:
    """The ids of spans that must be decided together, since they overlap in some version or share a dispute."""
    versions = [*old.every_span(), *new.every_span(), *draft.markables.items()]
    together: nx.Graph[str] = nx.Graph()
    for run in overlapping_runs(versions, lambda version: (version[1].start, version[1].end)):
        nx.add_path(together, [key for key, _ in run])
    for dispute in (*old.merge.spans, *new.merge.spans):
        nx.add_path(together, dispute.ids)
    ranks = {key: rank for rank, key in enumerate(together)}
    return [sorted(keys, key=ranks.__getitem__) for keys in nx.connected_components(together)]


def _among(keys: Iterable[str], markables: Mapping[str, Markable]) -> dict[str, Markable]:
    return {key: markables[key] for key in keys if key in markables}


def _sides(merged: Merged, keys: Collection[str]) -> list[Side]:
    """How people tagged a stretch, whether they agreed or not."""
    found: dict[Hashable, Side] = {}
    for owner in merged.merge.bases:
        theirs: dict[str, Markable] = {}
        for key in keys:
            dispute = merged.merge.by_span.get(key)
            theirs |= _among([key], dispute.spans_of(owner) if dispute else merged.markables)
        alike = found.get(signature(theirs), Side((), theirs))
        found[signature(theirs)] = replace(alike, people=(*alike.people, owner))
    return list(found.values())


def _signatures(sides: Iterable[Side]) -> _Answers:
    return [(owner, signature(side.markables)) for side in sides for owner in side.people]


def _carry_links(
    draft: Draft,
    old: Merged,
    new: Merged,
    edited: Mapping[str, Link],
    absent: set[str],
    undecided: set[str],
    scheme: Scheme,
) -> tuple[dict[str, Link], list[LinkDispute]]:
    """`absent` are the spans that the result lacks. Those that are also `undecided` may still come back."""
    source = draft.document.source
    owns, bases, freshes = (by_pair(state.links) for state in (draft, old, new))
    deleted = {key for key, _ in old.every_span()} - draft.markables.keys()
    file_keys = {
        link.pair: key
        for key, link in reversed([*source.links.items()])
        if link.asserted and source.is_sound(link)
    }
    links: dict[str, Link] = {}
    disputes = []
    left_open = {(first, second) for topic, first, second in old.merge.settled if topic is Topic.RELATION}
    said = partial(_said, source, scheme)

    def opinions(merge: Merge, pair: Pair, agreed: Mapping[str, Link]) -> tuple[Opinion, ...]:
        """What people said of a pair, whether they agreed or not."""
        if dispute := merge.by_pair.get(pair):
            return tuple(opinion for opinion in dispute.opinions if opinion.people)
        return said(tuple(merge.bases), pair, agreed)

    for pair in sorted({*owns, *bases, *freshes, *old.merge.by_pair, *new.merge.by_pair, *left_open}):
        own, base, fresh = owns[pair], bases[pair], freshes[pair]
        before, now = opinions(old.merge, pair, base), opinions(new.merge, pair, fresh)
        # A link that went with its span was not edited, and comes back if the span does.
        has_ends = deleted.isdisjoint(pair)
        earlier, is_waiting = said((), pair, own), False
        is_decided = bool(own) or pair in left_open
        if has_ends and not is_decided and (asked := old.merge.by_pair.get(pair)) and asked.reopened:
            earlier, is_waiting = tuple(opinion for opinion in asked.opinions if not opinion.people), True
        is_worked_on = has_ends and (own != base or pair in left_open or not edited.keys().isdisjoint(own))
        has_changed = is_waiting or (is_worked_on and have_changed(_relations(before), _relations(now)))
        kept, dispute = own if is_worked_on else fresh, new.merge.by_pair.get(pair)
        if has_changed and {side.relation for side in now} != {side.relation for side in earlier}:
            kept, dispute = {}, LinkDispute(*pair, (*now, *earlier), file_keys.get(pair))
        elif is_waiting:
            kept = fresh
        if kept and (missing := absent.intersection(pair)):
            # The link is held as a dispute, which is asked if its span comes back.
            kept, dispute = {}, LinkDispute(*pair, now, file_keys.get(pair)) if missing <= undecided else None
        links |= kept
        disputes += [dispute] if dispute else []
    return links, disputes


def by_pair(links: Mapping[str, Link]) -> defaultdict[Pair, dict[str, Link]]:
    grouped: defaultdict[Pair, dict[str, Link]] = defaultdict(dict)
    for key, link in links.items():
        grouped[link.pair][key] = link
    return grouped


def _said(
    source: Document, scheme: Scheme, people: tuple[str, ...], pair: Pair, links: Mapping[str, Link]
) -> tuple[Opinion, ...]:
    """The file's defective links say nothing."""
    sound = (link for key, link in links.items() if source.is_sound(link) or source.links.get(key) != link)
    labels = dict.fromkeys(offered_label(link.seen_from(pair[0]).relation, scheme) for link in sound)
    return tuple(Opinion(people, label) for label in labels) or (Opinion(people, NO_RELATION, linked=False),)


def _relations(opinions: Iterable[Opinion]) -> _Answers:
    return [(owner, opinion.relation) for opinion in opinions for owner in opinion.people]
