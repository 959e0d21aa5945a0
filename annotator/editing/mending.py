"""One change made to many links or spans of a draft, and taking it back."""

from collections.abc import Iterable, Mapping, Sequence

from annotator.editing import changes, details, spans
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Change, Edit, Effects, RefusedError, SpanChange, T
from annotator.timeml.attributes import Choices
from annotator.timeml.labels import inverse
from annotator.timeml.links import Link, Origin
from annotator.timeml.markables import Kind


def relabel(draft: Draft, labels: Mapping[str, str]) -> Effects:
    """Give the link with each key a label. One that has it already, or that lacks an end, stays as it is."""
    found: list[Change] = []
    for key, label in labels.items():
        old = draft.links[key]
        new = Link(old.source, label, old.target, Origin.PERSON)
        if label != old.relation and draft.document.is_sound(new):
            found += changes.overwrite({key: old}, new)
    return Effects(tuple(found))


def reverse(draft: Draft, keys: Iterable[str]) -> Effects:
    return relabel(draft, {key: inverse(draft.links[key].relation) for key in keys})


def delete(draft: Draft, keys: Sequence[str]) -> Effects:
    """Delete links of any kind."""
    others = [details.delete_other_link(draft, key) for key in keys if key in draft.other_links]
    return Effects(
        changes.delete_links(draft, keys),
        others=tuple(change for effects in others for change in effects.others),
        settles=tuple(subject for effects in others for subject in effects.settles),
    )


def set_attribute(
    draft: Draft,
    keys: Iterable[str],
    values: Mapping[str, str],
    describer: spans.SpanDescriber,
    own_choices: Mapping[Kind, Choices],
) -> tuple[Effects, list[str]]:
    """Set attributes on one span after another, as on each one's card. Also return the reason for each refusal."""
    trial, refusals = Draft(draft.document.source, draft.log), []
    for key in keys:
        try:
            changed = spans.set_attributes(trial, key, values, describer, own_choices)
        except RefusedError as error:
            refusals.append(str(error))
            continue
        if any(map(_differs, changed)):
            trial.apply(Edit(key, Action.MEND, spans=changed))
    return Effects(spans=SpanChange.between(draft.markables, trial.markables)), refusals


def _differs(change: SpanChange) -> bool:
    return bool(change.before and change.after and change.before.attributes != change.after.attributes)


def take_back(draft: Draft, edit: Edit) -> tuple[Effects, int]:
    """Return the inverse of an edit that others may have followed, and count the changes that it must leave.

    A link or a span that has been changed again stays as it now is. A deleted link stays away if its pair has had
    another answer since, or if one of its ends has been deleted.
    """
    later = draft.done[draft.done.index(edit) + 1 :]
    answered = {c.after.pair for other in later for c in other.changes if c.after and c.key in draft.links}
    gone = {change.key for other in later for change in other.spans} - draft.markables.keys()
    deleted = {
        change.key: change.before.pair for change in edit.changes if change.before and not change.after
    }
    barred = {key for key, pair in deleted.items() if pair in answered or gone.intersection(pair)}
    links = tuple(
        c.inverted() for c in edit.changes if _stands(c.key, c.after, draft.links) and c.key not in barred
    )
    marked = tuple(c.inverted() for c in edit.spans if _stands(c.key, c.after, draft.markables))
    others = tuple(c.inverted() for c in edit.others if _stands(c.key, c.after, draft.other_links))
    effects = Effects(links, marked, others)
    return effects, size_of(Effects(edit.changes, edit.spans, edit.others)) - size_of(effects)


def _stands(key: str, after: T | None, now: Mapping[str, T]) -> bool:
    return now.get(key) == after


def size_of(effects: Effects) -> int:
    return len(effects.changes) + len(effects.spans) + len(effects.others)
