"""What a change to many hits would do, worked out before anything is saved."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from annotator.corpus.items import Sort, sort_and_key
from annotator.correction.drafts import load_draft
from annotator.editing import mending
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Edit, Effects
from annotator.timeml.graph import Conflict, TemporalGraph
from annotator.timeml.labels import inverse
from annotator.timeml.markables import OWN
from annotator.timeml.wording import count, link_in_words
from annotator.workflows.corpus.reading import graph_of
from annotator.workflows.corpus.stored import Found, StoredCorpus, Version

_EXAMPLES = 5


class Verb(StrEnum):
    """A verb is a kind of change in bulk. Its value is what the screen shows."""

    RELABEL = "Relabel"
    REVERSE = "Reverse"
    DELETE = "Delete"
    SET = "Set an attribute"


@dataclass(frozen=True, slots=True)
class Operation:
    """An operation is what to do to each hit."""

    verb: Verb
    value: str = ""
    """This is the new label, for a link as its hit reads, or the attribute's value. An empty value removes that."""
    attribute: str = ""


@dataclass(frozen=True, slots=True)
class Step:
    """A step is a plan's one edit to one version, which applies only to the revision that was previewed."""

    version: Version
    revision: int
    effects: Effects
    finished: bool


@dataclass
class Plan:
    """A plan says what an operation would change. Carrying out one plan twice changes nothing more."""

    operation: Operation
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    description: str = ""
    steps: list[Step] = field(default_factory=list)
    unchanged: int = 0
    """This many hits are already as they would be made, lack an end, or have gone."""
    withheld: int = 0
    """This many hits are in other people's work."""
    refusals: Counter[str] = field(default_factory=Counter)
    conflicts_before: int = 0
    conflicts_after: int = 0
    """These count the conflicts in the documents that change."""
    made: int = 0
    mended: int = 0
    examples: list[tuple[str, list[str]]] = field(default_factory=list)
    """These are the first few conflicts that would be made, each as its document's name and its links in words."""

    @property
    def changes(self) -> int:
        return sum(mending.size_of(step.effects) for step in self.steps)

    @property
    def noun(self) -> str:
        return "span" if self.operation.verb is Verb.SET else "link"


def fill_plan(plan: Plan, corpus: StoredCorpus, hits: Iterable[Found]) -> Iterator[int]:
    """Work out an empty plan for these hits, and yield how many versions are done."""
    chosen: dict[Version, dict[str, bool]] = defaultdict(dict)
    for hit in hits:
        if hit.version.writable:
            chosen[hit.version][hit.item] = hit.turned
        else:
            plan.withheld += 1
    for done, (version, items) in enumerate(chosen.items(), 1):
        _add_step(plan, corpus, version, items)
        yield done
    plan.description = _in_words(plan, corpus)


def _add_step(plan: Plan, corpus: StoredCorpus, version: Version, items: Mapping[str, bool]) -> None:
    draft = load_draft(corpus.workspace, *version.log)
    effects, refusals = _effects(plan.operation, corpus, version, draft, items)
    changed = (
        {c.key for c in effects.changes} | {c.key for c in effects.spans} | {c.key for c in effects.others}
    )
    plan.refusals.update(refusals)
    plan.unchanged += sum(sort_and_key(item)[1] not in changed for item in items) - len(refusals)
    if not changed:
        return
    plan.steps.append(Step(version, draft.revision, effects, draft.finished))
    before = graph_of(draft.document, dict(draft.links), corpus.scheme)
    draft.apply(Edit(plan.id, Action.MEND, effects.changes, spans=effects.spans, others=effects.others))
    after = graph_of(draft.document, draft.links, corpus.scheme)
    made = [conflict for conflict in after.conflicts if not _holds_in(before, conflict)]
    plan.conflicts_before += len(before.conflicts)
    plan.conflicts_after += len(after.conflicts)
    plan.made += len(made)
    plan.mended += sum(not _holds_in(after, conflict) for conflict in before.conflicts)
    for conflict in made[: _EXAMPLES - len(plan.examples)]:
        lines = [link_in_words(after.document, link, corpus.scheme.algebra) for link in conflict.links]
        plan.examples.append((version.name, [*lines, *["the values of the dates"] * bool(conflict.dates)]))


def _effects(
    operation: Operation, corpus: StoredCorpus, version: Version, draft: Draft, items: Mapping[str, bool]
) -> tuple[Effects, list[str]]:
    tables: dict[Sort, Container[str]] = {
        Sort.LINK: draft.links,
        Sort.OTHER_LINK: draft.other_links,
        Sort.SPAN: draft.markables,
    }
    keys: dict[Sort, dict[str, bool]] = defaultdict(dict)
    for item, turned in items.items():
        sort, key = sort_and_key(item)
        if key in tables[sort]:
            keys[sort][key] = turned
    value = operation.value
    match operation.verb:
        case Verb.RELABEL:
            labels = {key: inverse(value) if turned else value for key, turned in keys[Sort.LINK].items()}
            return mending.relabel(draft, labels), []
        case Verb.REVERSE:
            return mending.reverse(draft, keys[Sort.LINK]), []
        case Verb.DELETE:
            return mending.delete(draft, [*keys[Sort.LINK], *keys[Sort.OTHER_LINK]]), []
    describer, values = corpus.editor.describer(version.number, draft.document), {operation.attribute: value}
    return mending.set_attribute(draft, keys[Sort.SPAN], values, describer, corpus.scheme.attributes)


def _holds_in(graph: TemporalGraph, conflict: Conflict) -> bool:
    """Tell whether the links with a conflict's keys contradict each other as they stand in another graph."""
    links = {key: graph.links[key] for key in conflict.keys if key in graph.links}
    return bool(graph.with_links(links, watch=()).conflicts)


def _in_words(plan: Plan, corpus: StoredCorpus) -> str:
    operation = plan.operation
    what = f"{count(plan.changes, plan.noun)} in {count(len({s.version.number for s in plan.steps}), 'document')}"
    if operation.verb is Verb.RELABEL:
        return f"Relabel {what} as {corpus.settings.scheme.name_of(operation.value)}"
    if operation.verb is not Verb.SET:
        return f"{operation.verb} {what}"
    name = operation.attribute.removeprefix(OWN)
    return f"Set {name} to {operation.value} on {what}" if operation.value else f"Remove {name} from {what}"
