"""SLINKs and ALINKs. They say nothing about the order of events, so no graph and no model sees them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count

from annotator.timeml.document import Document
from annotator.timeml.links import Claim, Origin, OtherLink, Pair
from annotator.timeml.markables import Kind
from annotator.timeml.markup import Element
from annotator.timeml.retagging import choices_in

SLINK, ALINK = "SLINK", "ALINK"
OTHER_TYPES = {
    "MODAL": (SLINK, "A presents B as possible, wanted or planned"),
    "EVIDENTIAL": (SLINK, "A reports or perceives B"),
    "NEG_EVIDENTIAL": (SLINK, "A reports that B did not happen"),
    "FACTIVE": (SLINK, "A takes for granted that B happened"),
    "COUNTER_FACTIVE": (SLINK, "A takes for granted that B did not happen"),
    "CONDITIONAL": (SLINK, "A is the condition for B"),
    "INITIATES": (ALINK, "A is the start of B"),
    "CULMINATES": (ALINK, "A is the completion of B"),
    "TERMINATES": (ALINK, "A stops B before it is complete"),
    "CONTINUES": (ALINK, "A is the continuation of B"),
    "REINITIATES": (ALINK, "A starts B again"),
}
"""These are TimeML 1.2.1's relTypes, each with its element and its meaning."""
SOURCES = ("eventInstanceID", "eventID", "from")
TARGETS = ("subordinatedEventInstance", "subordinatedEvent", "relatedToEventInstance", "relatedToEvent", "to")


def types_in(document: Document) -> Mapping[str, tuple[str, str]]:
    """TimeML 1.1, which shows in its events' attributes and in links without ids, has NEGATIVE but no CONDITIONAL."""
    elements = (element for name in ("TLINK", SLINK, ALINK) for element in document.markup.named(name))
    if "pos" in choices_in(document, Kind.EVENT) or all("lid" in element.attributes for element in elements):
        return OTHER_TYPES
    shared = {relation: about for relation, about in OTHER_TYPES.items() if relation != "CONDITIONAL"}
    return shared | {"NEGATIVE": (SLINK, "A negates B")}


def other_links(document: Document) -> list[OtherLink]:
    """List the SLINKs and ALINKs as they stand. A link is left out for as long as one of its events is deleted."""
    source = document.source
    edited = document.edited_other_links

    def is_gone(link: OtherLink, end: str) -> bool:
        return end not in document.mentions and (end in source.mentions or link.origin is not Origin.FILE)

    links = other_links_as_read(source) if edited is None else edited
    return [link for link in links.values() if not any(is_gone(link, end) for end in link.pair)]


def other_elements(document: Document) -> dict[str, Element]:
    """Return the file's SLINK and ALINK elements, by the keys of their links."""
    elements = (*document.markup.named(SLINK), *document.markup.named(ALINK))
    return {f"@{element.first_byte}": element for element in elements}


def other_links_as_read(document: Document) -> dict[str, OtherLink]:
    """Return the file's SLINKs and ALINKs by key, with the defective ones."""
    source, elements = document.source, other_elements(document)
    mentions = list(source.mentions.values()) if elements else []
    instances = {mention.attributes.get("eid", "").strip(): mention.id for mention in reversed(mentions)}

    def end(element: Element, names: tuple[str, ...]) -> str:
        written = next(filter(None, (element.attributes.get(name, "").strip() for name in names)), "")
        return written if written in source.mentions or not written else instances.get(written, written)

    return {
        key: OtherLink(
            key,
            element.name,
            end(element, SOURCES),
            element.attributes.get("relType", "").strip().upper(),
            end(element, TARGETS),
            id=element.attributes.get("lid"),
        )
        for key, element in elements.items()
    }


def with_other_links(document: Document, links: Mapping[str, OtherLink]) -> Document:
    """Return the document with these SLINKs and ALINKs, by key. `write_document` writes the difference."""
    edited = None if links == other_links_as_read(document) else dict(links)
    if edited == document.edited_other_links:
        return document
    source = document.source
    if edited is None and (document.markables, document.anchoring) == (source.markables, source.anchoring):
        return source
    return replace(document, edited_other_links=edited, as_read=source)


def joins_two(document: Document, link: OtherLink) -> bool:
    """Whether a link has two different ends in the document. Otherwise it is defective, and can only be deleted."""
    return link.source != link.target and all(end in document.mentions for end in link.pair)


def claims_of(links: Iterable[OtherLink]) -> tuple[Claim, ...]:
    """Return what links say, in an order that lets two people's be compared."""
    return tuple(sorted(link.claim for link in links))


def place_claims(pair: Pair, claims: Iterable[Claim], known: Iterable[OtherLink]) -> dict[str, OtherLink]:
    """Return the links that make these claims about a pair, by key.

    The `known` links are used where they can be, the earlier ones first, so that a file's element keeps its id and
    its other attributes when it is relabelled or reversed. A claim is repeated only if `known` repeats it.
    """
    known = [link for link in known if link.pair == pair]
    waiting, placed = Counter(claims), dict[str, OtherLink]()
    for link in known:
        if link.key not in placed and waiting[link.claim]:
            waiting[link.claim] -= 1
            placed[link.key] = link
    made = {link.claim for link in placed.values()}
    for claim in (claim for claim in waiting if claim not in made):
        old = next((link for link in known if link.kind == claim.kind and link.key not in placed), None)
        fresh = (f"{claim.kind} {' '.join(pair)} {number}" for number in count(1))
        key = old.key if old else next(key for key in fresh if key not in placed)
        placed[key] = OtherLink(key, *claim, Origin.PERSON, old.id if old else None)
    return placed
