"""Which links an export holds: a draft's own, less those that are outdated, and those that its scheme implies."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, islice

from annotator.editing.draft import Draft
from annotator.errors import InputError, ModelError, OutputError
from annotator.formats.names import story_name
from annotator.formats.timeml.scanner import MAX_ELEMENTS
from annotator.proposals.listing import PairList, list_pairs
from annotator.timeml.answers import Answers, arrange_answers, carried_over, with_answers
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Link, Origin, Pair, pair_of
from annotator.timeml.retagging import with_markables
from annotator.timeml.scheme import Scheme
from annotator.timeml.sheet import Sheet
from annotator.timeml.signals import signal_of
from annotator.timeml.subordination import other_links


class TooManyLinksError(OutputError):
    """More links follow from a document's own than a file may hold."""


@dataclass(frozen=True, slots=True)
class Selection:
    """A selection is the links to be written, with their graph and the numbers of those that came and went."""

    graph: TemporalGraph
    links: Mapping[str, Link]
    answers: Answers
    added: int
    outdated: int
    withheld: int
    remark: str
    """This says so if the scheme's pairs could not all be listed."""
    is_beside_table: bool
    """Whether it has no pairs, because the project's table lacks it and nobody has worked on it."""


def select_links(
    draft: Draft, own: Scheme, scheme: Scheme, *, inferred: bool = False, reviewed_only: bool = False
) -> Selection:
    """Select from a draft that was made under the scheme `own`, to be written under `scheme`.

    Conflicts and the answers to listed pairs are worked out as in the app. The links that `inferred` adds rest on
    links alone, so that any reader can check them.

    Raises:
        TooManyLinksError: the inferred links would make a file that tlinker refuses to read.
    """
    document, is_beside_table = draft.document, _is_beside_table(draft, scheme)
    listed = PairList() if is_beside_table else _listed(document, scheme)
    given = carried_over(draft.links, own, scheme)
    if reviewed_only:
        document = without_unreviewed_spans(document, given)
        listed = listed and replace(listed, pairs=_among(listed.pairs, document))
    on_list = {pair_of(*pair) for pair in listed.pairs} if listed else set()
    # The file's implied answers are worked out again below, so they are never doubled or stale.
    renewed = {key for key, link in given.items() if link.origin is Origin.INFERRED and link.pair in on_list}
    undated = cache(lambda: TemporalGraph(document, replace(scheme, dates=False), given))
    is_edited = draft.links != document.links or document.as_read
    unasserted = {key for key, link in given.items() if not link.asserted} - renewed
    withheld = unasserted if reviewed_only else set()
    outdated = unasserted.intersection(undated().outdated() if is_edited and unasserted - withheld else ())
    links = {key: link for key, link in given.items() if key not in withheld and key not in outdated}
    graph = TemporalGraph(
        document, scheme, links, watch={key for key, link in links.items() if link.by_person}
    )
    implied: set[str] = set()
    if listed:
        sheet = Sheet(graph, listed.pairs)
        proposed = [
            link for link in links.values() if link.origin is Origin.PROPOSED and link.pair in sheet.open
        ]
        links = with_answers(links, listed.pairs, [*sheet.implied.values(), *proposed])
        if reviewed_only and not inferred:
            implied = {key for key, link in links.items() if not link.asserted}
            links = {key: link for key, link in links.items() if key not in implied}
    if inferred:
        following = _within_limit(document, links, _following(undated().with_links(links)))
        links |= {f"inferred {at}": link for at, link in enumerate(following)}
    answers = arrange_answers(document, scheme, links, listed.pairs if listed else None, inferred=inferred)
    answers = replace(answers, open=answers.open - len(implied), finished=draft.finished)
    return Selection(
        graph,
        links
        if (scheme.name, scheme.definition) == (own.name, own.definition)
        else relabelled(links, answers),
        answers,
        len(links.keys() - given.keys()),
        len(given.keys() - links.keys() - withheld - implied),
        len(withheld | implied),
        listed.remark if listed else "",
        is_beside_table,
    )


def without_unreviewed_spans(document: Document, links: Mapping[str, Link]) -> Document:
    """Take out the machine-made spans, except the document's date and those that a confirmed link needs."""
    if all(span.reviewed for span in document.markables.values()):
        return document
    asserted = {key: link for key, link in links.items() if link.asserted}
    needed: set[str | None] = {document.creation_time.id} if document.creation_time else set()
    needed.update(end for link in asserted.values() for end in link.pair)
    needed.update(end for link in other_links(document) for end in link.pair)
    needed.update(signal_of(document, key, link) for key, link in asserted.items())
    kept = {key: span for key, span in document.markables.items() if span.reviewed or key in needed}
    return with_markables(document, kept)


def _among(pairs: Iterable[Pair], document: Document) -> tuple[Pair, ...]:
    return tuple(pair for pair in pairs if all(end in document.mentions for end in pair))


def _is_beside_table(draft: Draft, scheme: Scheme) -> bool:
    """A corpus such as TimeBank-Dense covers few of its texts. The links of the others are no part of it."""
    policy = scheme.pairs
    is_untouched = not draft.log and all(link.origin is Origin.FILE for link in draft.links.values())
    is_lacking = bool(policy.table) and story_name(draft.document.name) not in policy.table
    return policy.lists and is_lacking and is_untouched


def _listed(document: Document, scheme: Scheme) -> PairList | None:
    """People's own answers can be exported even where the pairs cannot be listed, as when spaCy is missing."""
    try:
        return list_pairs(document, scheme.pairs) if scheme.pairs.lists else None
    except (InputError, ModelError) as error:
        cause = error.problem if isinstance(error, InputError) else error
        return PairList(remark=f"Its pairs could not be listed, so no implied answer was added: {cause}")


def _within_limit(document: Document, links: Mapping[str, Link], following: Iterable[Link]) -> list[Link]:
    """A long document implies millions of links, so the count stops at the limit."""
    room = max(0, MAX_ELEMENTS - len(document.markup.elements) - len(links.keys() - document.links.keys()))
    kept = list(islice(following, room + 1))
    if len(kept) > room:
        raise TooManyLinksError(
            f"{document.name}: the links that follow would take it past the limit of {MAX_ELEMENTS:,} elements, and "
            "tlinker could not read it again. Export it without them."
        )
    return kept


def _following(graph: TemporalGraph) -> Iterator[Link]:
    """Return a link for each unlinked pair whose label follows from the others."""
    if not graph.scheme.has_own_labels:
        return graph.inferred_links()
    document, scheme = graph.document, graph.scheme
    ends = {end for constraint in graph.trusted for end in (constraint.source, constraint.target)}
    linked = sorted(
        (ends & document.mentions.keys()) - document.off_timeline, key=document.positions.__getitem__
    )
    unlinked = (pair for pair in combinations(linked, 2) if pair_of(*pair) not in graph.by_pair)
    labels = ((pair, scheme.implied(graph.closure.relation(*pair))) for pair in unlinked)
    return (
        Link(source, label, target, Origin.INFERRED)
        for (source, target), label in labels
        if label and label != scheme.vague
    )


def relabelled(links: Mapping[str, Link], answers: Answers) -> dict[str, Link]:
    """Give each link that is one of the scheme's answers the scheme's label."""
    return {key: answers.rows.get(key, link).seen_from(link.source) for key, link in links.items()}
