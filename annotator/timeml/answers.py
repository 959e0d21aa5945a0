"""A document's links as a scheme gives them out: in its labels, and in the order of its list of pairs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from annotator.timeml.document import Document
from annotator.timeml.labels import MEANINGS, inverse, label_name, own_label
from annotator.timeml.links import Link, Origin, Pair, pair_of
from annotator.timeml.scheme import Scheme


class Aside(StrEnum):
    """These are the reasons why a link is not one of a scheme's answers."""

    DEFECTIVE = "defective"
    NO_LABEL = "no label in the scheme"
    UNLISTED = "pair not listed"
    OFF_TIMELINE = "event off the timeline"
    REPEATED = "pair has another answer"


@dataclass(frozen=True, slots=True)
class Answers:
    """These are all the links of a document, divided into the scheme's answers and the rest. The keys are theirs."""

    document: Document
    scheme: Scheme
    stored: Mapping[str, Link]
    rows: Mapping[str, Link]
    """The answers in the scheme's labels, in the order and the direction in which they are written."""
    aside: Mapping[str, Aside]
    open: int = 0
    """How many listed pairs have no answer."""
    finished: bool = False
    """Whether its annotator has finished the document."""


def arrange_answers(
    document: Document,
    scheme: Scheme,
    links: Mapping[str, Link],
    listed: Sequence[Pair] | None = None,
    *,
    inferred: bool = False,
) -> Answers:
    """Without `listed` pairs, every link that the scheme has a label for is an answer.

    With them, a pair has one answer at most. The listed pairs come first. Of the other pairs, only those count
    that a person has answered or, with `inferred`, that have an inferred link.
    """
    aside: dict[str, Aside] = {}
    said: dict[str, Link] = {}
    for key, link in links.items():
        if not document.is_sound(link):
            aside[key] = Aside.DEFECTIVE
        elif translated := _in_labels_of(scheme, link, is_listed=listed is not None):
            said[key] = translated
        else:
            aside[key] = Aside.NO_LABEL
    if listed is None:
        return Answers(document, scheme, links, said, aside)
    extra = (
        link for link in said.values() if link.by_person or (inferred and link.origin is Origin.INFERRED)
    )
    sources: dict[Pair, str] = {}
    for source, target in (*listed, *((link.source, link.target) for link in extra)):
        if document.off_timeline.isdisjoint((source, target)):
            sources.setdefault(pair_of(source, target), source)
    best: dict[Pair, str] = {}
    for key in sorted(said, key=lambda key: _precedence(said[key])):
        pair = said[key].pair
        if pair not in sources:
            aside[key] = Aside.UNLISTED if document.off_timeline.isdisjoint(pair) else Aside.OFF_TIMELINE
        elif best.setdefault(pair, key) != key:
            aside[key] = Aside.REPEATED
    rows = {
        best[pair]: said[best[pair]].seen_from(source) for pair, source in sources.items() if pair in best
    }
    return Answers(document, scheme, links, rows, aside, len(sources) - len(rows))


def _precedence(link: Link) -> tuple[bool, bool, float]:
    """A person's answer comes first, then the file's, and then the surest of the rest."""
    return not link.by_person, not link.asserted, 0 if link.asserted else -(link.confidence or 0)


def _in_labels_of(scheme: Scheme, link: Link, *, is_listed: bool) -> Link | None:
    """TimeML's labels stay as they are under a scheme that has none of its own, whatever algebra it is shown in.

    "Cannot tell" answers a listed pair even where the scheme has no label for it.
    """
    if not (scheme.has_own_labels or is_listed) and label_name(link.relation) == link.relation:
        return link
    label = scheme.translate(link.relation)
    if label is None or (scheme.has_own_labels and not is_listed and label not in scheme.by_label):
        return None
    return replace(link, relation=label)


def with_answers(links: Mapping[str, Link], pairs: Iterable[Pair], fresh: Iterable[Link]) -> dict[str, Link]:
    """Put the `fresh` links in place of the proposed and inferred links that these pairs have.

    An old link that says the same as a fresh one stays under its key, so a second run changes nothing.
    """
    renewed = {pair_of(*pair) for pair in pairs}
    old: dict[Pair, list[str]] = defaultdict(list)
    for key, link in links.items():
        if not link.asserted and link.pair in renewed:
            old[link.pair].append(key)
    outdated = {key for keys in old.values() for key in keys}
    added = {}
    for at, link in enumerate(fresh):
        if same := next((key for key in old[link.pair] if _says_the_same(links[key], link)), None):
            outdated.discard(same)
        else:
            added[f"answer {at}"] = link
    return {key: link for key, link in links.items() if key not in outdated} | added


def _says_the_same(first: Link, second: Link) -> bool:
    return first.origin is second.origin and first.seen_from(second.source).relation == second.relation


def carried_over(links: Mapping[str, Link], old: Scheme, new: Scheme) -> dict[str, Link]:
    """Spell out the meaning of each relType that the old scheme reads more widely than the new one would.

    Dense's INCLUDES allows two events to start together. Read as TimeML's, it would become MATRES's BEFORE.
    """
    spelled = {
        choice.label: own_label(choice.name, old.name_of(inverse(choice.label)), choice.meaning)
        for choice in old.choices
        if new.has_own_labels and choice.meaning not in (MEANINGS[choice.label], new.meanings[choice.label])
    }
    return {
        key: replace(link, relation=spelled.get(link.relation, link.relation)) for key, link in links.items()
    }
