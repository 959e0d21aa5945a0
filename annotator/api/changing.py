"""Making a copy of a document that has other links."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from annotator.api.labels import SchemeChoice, load_scheme, mention_id, sound_link, stored
from annotator.errors import InputError
from annotator.formats.timeml.reader import read_document
from annotator.formats.timeml.scheme_types import read_in_scheme
from annotator.formats.timeml.writer import write_document
from annotator.timeml.document import Document
from annotator.timeml.links import Link, Origin, Pair, pair_of
from annotator.timeml.scheme import DEFAULT_SCHEME, Scheme


def with_links(
    document: Document, links: Iterable[Link], *, scheme: SchemeChoice = DEFAULT_SCHEME
) -> Document:
    """Return a copy of the document in which these links take the place of any on the same pairs.

    A proposed or inferred link never takes the place of an asserted one. A link that contradicts others is kept,
    and `check` reports it. The rest of the file stays byte for byte. Each call reads the whole document again, so
    give all the links at once.

    Args:
        document: It is not changed.
        links: The links to set. "DCT" names the document's date.
        scheme: The scheme whose labels the relations are.

    Raises:
        InputError: a link names an unknown mention or relation, or has a confidence but does not give its origin.

    Examples:
        >>> document = annotator.read(annotator.SAMPLE_CORPUS / "timebank/bridge-closure.tml")
        >>> changed = annotator.with_links(document, [annotator.Link("ei14", "AFTER", "ei12")])
        >>> len(annotator.check(document)), len(annotator.check(changed))
        (1, 0)
    """
    rules = load_scheme(scheme)
    given = [sound_link(document, link, rules) for link in links]
    old = read_in_scheme(document, rules).links
    asserted, named = {link.pair for link in given if link.asserted}, {link.pair for link in given}
    replaced: dict[Pair, list[str]] = defaultdict(list)
    kept = {}
    for key, link in old.items():
        if link.pair in (asserted if link.asserted else named):
            replaced[link.pair].append(key)
        else:
            kept[key] = link
    for at, link in enumerate(given):
        if link.origin is Origin.FILE and (link.model or link.confidence is not None):
            raise InputError(
                document.name,
                f"the link from {link.source} to {link.target} has a model or a confidence, so it needs an origin. "
                "Give Origin.PROPOSED, or Origin.ACCEPTED if a person has confirmed it.",
            )
        keys = replaced[link.pair]
        # An element is reused so that it keeps its id and its signal, unless it would also keep a false origin.
        if keys and (link.origin is not Origin.FILE or old[keys[0]].origin is Origin.FILE):
            key = keys.pop(0)
            kept[key] = replace(link, id=old[key].id)
        else:
            kept[f"new {at}"] = link
    return rewritten(document, kept)


def without_links(
    document: Document, links: Iterable[Link | tuple[str, str]], *, scheme: SchemeChoice = DEFAULT_SCHEME
) -> Document:
    """Return a copy of the document that lacks these links. The rest of the file stays byte for byte.

    Args:
        document: It is not changed.
        links: Each is a `Link`, or the ids of two mentions, which stand for every link between them.
        scheme: The scheme whose labels the relations are.

    Raises:
        InputError: the document has no such link.

    Examples:
        >>> document = annotator.read(annotator.SAMPLE_CORPUS / "timebank/bridge-closure.tml")
        >>> (conflict,) = annotator.check(document)
        >>> annotator.check(annotator.without_links(document, [conflict.links[0]]))
        []
        >>> len(document.links), len(annotator.without_links(document, [("ei1", "DCT")]).links)
        (40, 39)
    """
    rules = load_scheme(scheme)
    old = read_in_scheme(document, rules).links
    by_pair: dict[Pair, dict[str, Link]] = defaultdict(dict)
    for key, link in old.items():
        by_pair[link.pair][key] = link
    gone = {key for unwanted in links for key in _keys_of(document, by_pair, unwanted, rules)}
    return rewritten(document, {key: link for key, link in old.items() if key not in gone})


def _keys_of(
    document: Document, by_pair: Mapping[Pair, Mapping[str, Link]], unwanted: Link | Pair, scheme: Scheme
) -> list[str]:
    if isinstance(unwanted, str):
        raise TypeError(f"Give a list of links or of pairs, such as [('ei1', 'ei2')]. It holds {unwanted!r}.")
    source, target = (unwanted.source, unwanted.target) if isinstance(unwanted, Link) else unwanted
    # A defective link can be removed too, although it may name a mention that does not exist.
    if pair_of(source, target) not in by_pair:
        source, target = mention_id(document, source), mention_id(document, target)
    found = by_pair.get(pair_of(source, target), {})
    if isinstance(unwanted, Link):
        labels = unwanted.relation, stored(unwanted, scheme).relation
        found = {
            key: link
            for key, link in found.items()
            if link.seen_from(source).relation in labels and unwanted.id in (None, link.id)
        }
    if not found:
        claim = unwanted.relation if isinstance(unwanted, Link) else "and"
        raise InputError(document.name, f"it has no link of {source} {claim} {target} to remove.")
    return list(found)


def rewritten(document: Document, links: Mapping[str, Link]) -> Document:
    """Return the document as it is read from a file that has these links."""
    return replace(read_document(write_document(document, links), document.name), folder=document.folder)
