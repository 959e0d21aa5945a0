"""Editing spans by their words, and any edit at all from a few numbers."""

import re

from annotator.editing import spans
from annotator.editing.edits import Action
from annotator.timeml.attributes import AXIS_CHOICES, CHOICES, TIME_REFERENCES, time_references
from annotator.timeml.markables import Kind, own_attributes
from annotator.timeml.scheme import LINKS_ONLY, Scheme
from tests.support.documents import do, meaning

ACTIONS = (
    Action.ANSWER,
    Action.DELETE,
    Action.REPAIR,
    Action.SKIP,
    Action.ACCEPT_ALL,
    Action.SET_ASIDE,
    Action.BRING_BACK,
    Action.ADD_SPAN,
    Action.MOVE_SPAN,
    Action.CHANGE_SPAN,
    Action.DELETE_SPAN,
    Action.ADD_INSTANCE,
    Action.CONFIRM_SPANS,
    Action.CONFIRM_ALL,
    Action.SET_DATE,
    Action.COMMENT,
    Action.MERGE,
    Action.DECIDE_SPAN,
    Action.PREFER,
    Action.UNDO,
    Action.REDO,
    Action.FINISH,
    Action.REOPEN,
)
"""The actions that `any_edit` can ask for."""
SPAN_ACTIONS = (
    *(Action.CHANGE_SPAN,) * 4,
    *(Action.ADD_INSTANCE, Action.ADD_SPAN, Action.MOVE_SPAN, Action.DELETE_SPAN, Action.ANSWER, Action.UNDO),
)
OWN_SCHEME = Scheme(
    dates=False,
    attributes={
        Kind.EVENT: {"@certainty": ("", "certain", "hedged"), "@note": None},
        Kind.TIME: {"@source": ("", "stated", "guessed")},
    },
)
_RELATIONS = ("BEFORE", "AFTER", "INCLUDES", "SIMULTANEOUS", "NO_RELATION", "allen:overlaps")
_FREE = {
    "value": ("2001-02-03", "P3D"),
    "modality": ("", 'a "&<b'),
    "quant": ("", "EVERY"),
    "freq": ("", "2X"),
    "@note": ("", "--> é <"),
}


def selecting(draft, words):
    start = draft.document.text.index(words, draft.document.body[0])
    return {"extent": (start, start + len(words)), "quote": words}


def tag(draft, kind, words):
    return do(draft, Action.ADD_SPAN, kind=Kind(kind), **selecting(draft, words))


def instance(draft, key):
    """Add a further instance of an event, and return its id."""
    return do(draft, Action.ADD_INSTANCE, span=key).spans[0].key


def change(draft, key, **attributes):
    return do(draft, Action.CHANGE_SPAN, span=key, attributes=attributes, scheme=OWN_SCHEME)


def standing(document, links):
    """All that a round trip must keep, whatever the ids of instances and links."""
    ranks = document.positions
    marked = [
        (
            span.kind,
            document.mentions[key].text if key in document.mentions else document.text[span.start : span.end],
            span.origin,
            span.computed,
            {name: span.attributes.get(name) for name in CHOICES[span.kind] if span.attributes.get(name)}
            | own_attributes(span)
            | {name: ranks.get(target) for name, target in time_references(span).items()},
        )
        for key, span in document.markables.items()
    ]
    return marked, meaning(document, links)


def any_edit(draft, choose, actions=ACTIONS, scheme=LINKS_ONLY):
    """`choose` picks one of a sequence."""
    document = draft.document
    action = choose(actions)
    key = choose(list(document.markables) or [""])
    if action is Action.ANSWER and document.mentions:
        source, target = (choose(list(document.mentions)) for _ in "ab")
        return do(draft, action, source=source, relation=choose(_RELATIONS), target=target)
    if action in (Action.ADD_SPAN, Action.MOVE_SPAN):
        words = list(re.compile(r"\w+|\S").finditer(document.text, *document.body))
        first = choose(range(len(words)))
        start, end = words[first].start(), words[min(first + choose(range(3)), len(words) - 1)].end()
        selection = {"extent": (start, end), "quote": document.text[start:end]}
        return do(draft, action, span=key, kind=choose(list(Kind)), **selection)
    if (
        action is Action.CHANGE_SPAN
        and key
        and (choices := _choices(document, document.markables[key].kind, scheme))
    ):
        name = choose(list(choices))
        return do(
            draft, action, span=key, attributes={name: choose(choices[name] or _FREE[name])}, scheme=scheme
        )
    if action is Action.ADD_INSTANCE:
        return do(draft, action, span=key)
    if action is Action.DELETE_SPAN:
        return do(draft, action, span=key, keys=tuple(spans.attached(draft, key)))
    if action is Action.DELETE:
        return do(draft, action, key=choose(list(draft.links) or [""]))
    if action is Action.SET_DATE:
        return do(draft, action, attributes={"value": choose(["1999-12-31", "2024-02-29"])})
    return do(draft, action, keys=(key,) if action is Action.CONFIRM_SPANS else ())


def _choices(document, kind, scheme):
    times = ("", *(key for key, span in document.markables.items() if span.kind is Kind.TIME))
    further = {Kind.EVENT: AXIS_CHOICES, Kind.TIME: dict.fromkeys(TIME_REFERENCES, times)}
    return {**CHOICES[kind], **further.get(kind, {}), **scheme.attributes.get(kind, {})}
