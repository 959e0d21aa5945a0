"""What editing or deciding a pair's details would change. Those are its SLINKs, its ALINKs and its link's signal."""

from collections.abc import Iterable, Mapping

from annotator.editing.disputes import Detail, Merge, Subject, Topic, Version
from annotator.editing.draft import Draft
from annotator.editing.edits import Change, Changes, Effects, OtherChange, OtherChanges, Refusal, RefusedError
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Claim, Link, OtherLink, Pair, pair_of
from annotator.timeml.markables import Kind
from annotator.timeml.signals import is_signal, signal_of, with_signal
from annotator.timeml.subordination import joins_two, other_links_as_read, place_claims, types_in


def set_details(draft: Draft, ends: Pair, claims: Iterable[Claim] | None, signal: str | None) -> Effects:
    """Give a pair just these SLINKs and ALINKs, and its links this signal. None keeps either, and "" is no signal."""
    document, pair = draft.document, pair_of(*ends)
    if pair[0] == pair[1] or not all(end in document.mentions for end in pair):
        raise RefusedError(Refusal.GONE, "One of the two is no longer in the document.")
    others = () if claims is None else _claim(draft, pair, _checked(draft, pair, claims))
    changes: Changes = ()
    if signal is not None:
        if not citing_links(draft.links_on(pair)):
            raise RefusedError(Refusal.GONE, "A signal belongs to a link, and this pair has none.")
        if signal and not is_signal(document, signal):
            raise RefusedError(Refusal.GONE, "That signal is no longer in the document.")
        changes = cite(document, draft.links_on(pair), signal or None)
    topics = [Topic.OTHER_LINKS] * (claims is not None) + [Topic.SIGNAL] * (signal is not None)
    return Effects(changes, others=others, settles=tuple(topic.on(pair) for topic in topics if draft.merge))


def delete_other_link(draft: Draft, key: str) -> Effects:
    link = draft.other_links[key]
    settles = (Topic.OTHER_LINKS.on(link.pair),) if draft.merge and joins_two(draft.document, link) else ()
    return Effects(others=(OtherChange(key, link, None),), settles=settles)


def citing_links(on_pair: Mapping[str, Link]) -> dict[str, Link]:
    """Keep those of a pair's links that can have a signal."""
    return {key: link for key, link in on_pair.items() if link.asserted and link.claims_relation}


def cited(document: Document, on_pair: Mapping[str, Link]) -> str | None:
    """Return the signal of a pair, which is that of the first of its links to have one."""
    signals = (signal_of(document, key, link) for key, link in citing_links(on_pair).items())
    return next(filter(None, signals), None)


def cite(document: Document, on_pair: Mapping[str, Link], signal: str | None) -> Changes:
    """Give each of a pair's links this signal, or none."""
    old = citing_links(on_pair)
    return Change.between(old, {key: with_signal(document, key, link, signal) for key, link in old.items()})


def open_details(merge: Merge, graph: TemporalGraph) -> list[Detail]:
    """List the disputed details that are undecided. One about a signal waits until its pair has a link."""
    document = graph.document

    def still_differs(detail: Detail) -> bool:
        signals = {signal_in(document, version) for version in detail.versions}
        return len(signals) > 1 and bool(citing_links(graph.asserted_on(*detail.pair)))

    return [
        detail
        for detail in merge.details
        if detail.is_disputed
        and not merge.has_settled(detail.topic, detail.pair)
        and all(end in document.mentions for end in detail.pair)
        and (detail.topic is Topic.OTHER_LINKS or still_differs(detail))
    ]


def signal_in(document: Document, version: Version) -> str | None:
    """Return a version's signal, unless the adjudicator has rejected that span."""
    return version.signal if is_signal(document, version.signal) else None


def decide_detail(draft: Draft, graph: TemporalGraph, subject: Subject, choice: int) -> Effects:
    """Take one of the versions of a detail."""
    detail = draft.merge.by_subject.get(subject) if draft.merge else None
    if not (
        detail and 0 <= choice < len(detail.versions) and graph.document.mentions.keys() >= {*detail.pair}
    ):
        raise RefusedError(Refusal.GONE, "That dispute no longer stands.")
    return take_version(draft, graph, detail, detail.versions[choice])


def take_version(draft: Draft, graph: TemporalGraph, detail: Detail, version: Version) -> Effects:
    """`graph` has the spans and links that the version is applied to, which an edit may already have changed."""
    if detail.topic is Topic.OTHER_LINKS:
        return Effects(others=_claim(draft, detail.pair, version.claims), settles=(detail.subject,))
    changes = cite(graph.document, graph.asserted_on(*detail.pair), signal_in(graph.document, version))
    return Effects(changes, settles=(detail.subject,))


def others_on(links: Mapping[str, OtherLink], pair: Pair) -> dict[str, OtherLink]:
    return {key: link for key, link in links.items() if link.pair == pair}


def _claim(draft: Draft, pair: Pair, claims: Iterable[Claim]) -> OtherChanges:
    old = others_on(draft.other_links, pair)
    known = [*old.values(), *other_links_as_read(draft.document).values()]
    return OtherChange.between(old, place_claims(pair, claims, known))


def _checked(draft: Draft, pair: Pair, claims: Iterable[Claim]) -> list[Claim]:
    """A link that the pair already has may stay or be reversed, even if TimeML does not allow it."""
    claims, types = list(claims), types_in(draft.document)
    standing = {(link.kind, link.relation) for link in others_on(draft.other_links, pair).values()}
    for claim in claims:
        if pair_of(claim.source, claim.target) != pair:
            raise RefusedError(Refusal.BAD_LINK, "That link is not between the two that were chosen.")
        if (claim.kind, claim.relation) in standing:
            continue
        if any(draft.markables[end].kind is not Kind.EVENT for end in pair):
            raise RefusedError(Refusal.BAD_LINK, "An SLINK or an ALINK can only join two events.")
        if claim.relation not in types or types[claim.relation][0] != claim.kind:
            raise RefusedError(
                Refusal.BAD_LINK, f"This file's TimeML has no {claim.kind} “{claim.relation}”."
            )
    return claims
