"""Merging the SLINKs, ALINKs and signals that several people gave to pairs, the first time or again.

As with relations, what the adjudicator settled stays unless people's versions have changed since. If they have, it
becomes one more version of a dispute.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from annotator.editing.details import cited, citing_links, others_on
from annotator.editing.disputes import Detail, Merge, Merged, Topic, Version
from annotator.editing.draft import Draft
from annotator.editing.remerging import by_pair, have_changed
from annotator.editing.verdicts import AlignedWork
from annotator.timeml.document import Document
from annotator.timeml.links import OtherLink, Pair
from annotator.timeml.retagging import with_markables
from annotator.timeml.signals import with_signal
from annotator.timeml.subordination import (
    claims_of,
    joins_two,
    other_links,
    other_links_as_read,
    place_claims,
)


def merge_details(
    draft: Draft, aligned: Sequence[AlignedWork], merged: Merged
) -> tuple[Merged, dict[str, OtherLink]]:
    """Return `merged` with its details and its links' signals, and the SLINKs and ALINKs that go with it."""
    source, old = draft.document.source, draft.merge or Merge({})
    found = {detail.subject: detail for detail in (*_other_links(aligned), *_signals(source, aligned))}
    in_file, links = other_links_as_read(source), dict(merged.links)
    others = _defective(draft, in_file, aligned)
    document = with_markables(source, dict(merged.every_span()))
    on_pairs, details, settled = by_pair(links), [], list(merged.merge.settled)
    for topic, pair in _subjects(old, found.values()):
        nothing = Detail(*pair, topic, (Version(tuple(merged.merge.bases)),))
        detail, own = found.get(topic.on(pair), nothing), _own_version(draft, old, topic, pair)
        has_place = topic is Topic.OTHER_LINKS or bool(citing_links(on_pairs[pair]))
        if own and old.has_settled(topic, pair) and has_place and not _needs_asking(old, detail, own):
            settled.append(detail.subject)
        elif own and {version.said for version in detail.versions} != {own.said}:
            detail = replace(detail, versions=(*detail.versions, own))
        kept = own or (Version(()) if detail.is_disputed else detail.versions[0])
        if topic is Topic.OTHER_LINKS:
            others |= place_claims(pair, kept.claims, [*draft.other_links.values(), *in_file.values()])
        elif cited(document, on_pairs[pair]) != kept.signal:
            citing = citing_links(on_pairs[pair])
            links |= {key: with_signal(source, key, link, kept.signal) for key, link in citing.items()}
        details.append(detail)
    merge = replace(merged.merge, details=tuple(details), settled=tuple(settled))
    return replace(merged, merge=merge, links=links), others


def _subjects(old: Merge, found: Iterable[Detail]) -> list[tuple[Topic, Pair]]:
    """List what people speak of now or did at the last merge, and what the adjudicator has settled since."""
    subjects = {*old.settled, *(detail.subject for detail in (*old.details, *found))}
    return [
        (topic, (first, second)) for topic, first, second in sorted(subjects) if topic is not Topic.RELATION
    ]


def _other_links(aligned: Sequence[AlignedWork]) -> Iterator[Detail]:
    given: dict[Pair, dict[str, list[OtherLink]]] = defaultdict(lambda: defaultdict(list))
    for work in aligned:
        document, ids = work.graph.document, work.ids
        for link in other_links(document):
            if joins_two(document, link) and link.source in ids and link.target in ids:
                renamed = replace(link, source=ids[link.source], target=ids[link.target])
                given[renamed.pair][work.owner].append(renamed)
    for pair, theirs in given.items():
        versions = (Version((work.owner,), claims_of(theirs[work.owner])) for work in aligned)
        yield Detail(*pair, Topic.OTHER_LINKS, _grouped(versions))


def _signals(source: Document, aligned: Sequence[AlignedWork]) -> Iterator[Detail]:
    """Only those who linked a pair have a say in its signal."""
    in_file = by_pair(source.links)
    for pair in {pair for work in aligned for pair in work.links}:
        versions = []
        for work in (work for work in aligned if pair in work.links):
            if theirs := citing_links(work.graph.asserted_on(*work.own_pair(pair))):
                signal = work.ids.get(cited(work.graph.document, theirs) or "")
                versions.append(Version((work.owner,), signal=signal))
        if versions and (any(version.signal for version in versions) or cited(source, in_file[pair])):
            yield Detail(*pair, Topic.SIGNAL, _grouped(versions))


def _grouped(versions: Iterable[Version]) -> tuple[Version, ...]:
    grouped: dict[object, Version] = {}
    for version in versions:
        alike = grouped.get(version.said)
        grouped[version.said] = replace(alike, people=(*alike.people, *version.people)) if alike else version
    return tuple(grouped.values())


def _own_version(draft: Draft, old: Merge, topic: Topic, pair: Pair) -> Version | None:
    """Return what the adjudicator has settled, or had settled before an earlier merge reopened it."""
    if not old.has_settled(topic, pair):
        asked = old.by_subject.get(topic.on(pair))
        return asked.versions[-1] if asked and asked.reopened else None
    if topic is Topic.OTHER_LINKS:
        return Version((), claims_of(others_on(draft.other_links, pair).values()))
    return Version((), signal=cited(draft.document, draft.links_on(pair)))


def _needs_asking(old: Merge, now: Detail, own: Version) -> bool:
    """Whether people's versions have changed, other than by all coming round to the adjudicator's."""
    earlier = old.by_subject.get(now.subject)
    before, after = (
        [(owner, version.said) for version in versions for owner in version.people]
        for versions in (earlier.versions if earlier else [Version(tuple(old.bases))], now.versions)
    )
    return have_changed(before, after) and {version.said for version in now.versions} != {own.said}


def _defective(
    draft: Draft, in_file: Mapping[str, OtherLink], aligned: Sequence[AlignedWork]
) -> dict[str, OtherLink]:
    """The file's defective links stay, as in any export, unless someone has deleted them."""
    source = draft.document.source
    editors = (work.graph.document for work in aligned if work.graph.document.content == source.content)
    kept = set(draft.other_links).intersection(
        *({link.key for link in other_links(document)} for document in editors)
    )
    return {key: link for key, link in in_file.items() if key in kept and not joins_two(source, link)}
