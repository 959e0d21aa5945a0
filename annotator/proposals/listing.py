"""The pairs that a scheme lists in a document, for which its sentences may have to be parsed."""

from dataclasses import dataclass

from annotator.formats.names import story_name
from annotator.relations.analysis import Analysis, Node
from annotator.timeml.document import Document
from annotator.timeml.language import foreign_language
from annotator.timeml.links import Origin, Pair
from annotator.timeml.markables import Kind
from annotator.timeml.pairs import Events, PairPolicy, pairs_by_rule, pairs_from_table
from annotator.timeml.wording import count, some_of

# An event that a person marks has the `pos` OTHER until they choose one.
_MAY_BE_VERB = ("VERB", "OTHER", "UNKNOWN", "NONE", "")


@dataclass(frozen=True, slots=True)
class PairList:
    """A pair list is what a scheme asks of one document, with events that are off the timeline still in it."""

    pairs: tuple[Pair, ...] = ()
    remark: str = ""
    """This says so if the project's table does not fit the document."""


def needs_parse(document: Document, policy: PairPolicy) -> bool:
    """Whether listing the pairs means finding the verbs or the main events in a parse. The parser reads English."""
    by_role = any(rule.events is not Events.ALL for rule in policy.rules.values())
    return by_role and story_name(document.name) not in policy.table and not foreign_language(document)


def list_pairs(document: Document, policy: PairPolicy, analysis: Analysis | None = None) -> PairList:
    """List the pairs, and parse the document if that is needed and there is no `analysis` yet.

    Raises:
        InputError: the rules list too many.
    """
    story = story_name(document.name)
    if story in policy.table:
        pairs, unknown = pairs_from_table(document, policy.table[story])
        rows = some_of([" ".join(row) for row in unknown])
        remark = f"The scheme's table has {count(len(unknown), 'pair')} that this document lacks: {rows}."
        return PairList(tuple(pairs), remark if unknown else "")
    if policy.lists and not policy.rules:
        return PairList(remark=f"The scheme's table lists no pairs for “{story}”.")
    is_parsed = needs_parse(document, policy)
    roles = event_roles(analysis or Analysis(document)) if is_parsed else _roles_by_attributes(document)
    return PairList(tuple(pairs_by_rule(document, policy.rules, roles)))


def event_roles(analysis: Analysis) -> dict[Events, frozenset[str]]:
    """Return the ids of the events that are verbs, and of each sentence's main event."""
    document = analysis.document
    events = [node for node in analysis.nodes.values() if node.is_event]
    verbs = frozenset(node.id for node in events if _is_verb(document, node))
    main: dict[int, str] = {}
    for node in sorted(events, key=lambda node: (len(node.path_to_root), node.id not in verbs, node.rank)):
        main.setdefault(document.sentence_at(node.token.start), node.id)
    return {Events.VERBS: verbs, Events.MAIN: frozenset(main.values())}


def _roles_by_attributes(document: Document) -> dict[Events, frozenset[str]]:
    """Without a parse, an event is a verb unless its `pos` says otherwise. A sentence's first verb is its main one."""
    events = [mention for mention in document.mentions.values() if mention.kind is Kind.EVENT]
    verbs = frozenset(
        event.id for event in events if event.attributes.get("pos", "").strip().upper() in _MAY_BE_VERB
    )
    main: dict[int, str] = {}
    for event in sorted(events, key=lambda event: event.id not in verbs):
        main.setdefault(document.sentence_at(max(event.start, event.end - 1)), event.id)
    return {Events.VERBS: verbs, Events.MAIN: frozenset(main.values())}


def _is_verb(document: Document, node: Node) -> bool:
    """Corpora often lack `pos` or have it wrong, so the parse counts too, unless a person has said otherwise."""
    pos = node.mention.attributes.get("pos", "").strip().upper()
    is_checked = document.markables[node.id].origin is Origin.PERSON and pos not in ("", "OTHER")
    return pos == "VERB" or (node.token.is_verb and not is_checked)
