"""Small TimeML documents, and short ways to edit and compare them."""

from collections import Counter
from dataclasses import fields, replace
from functools import partial

from annotator.chronology.moves import Move
from annotator.correction.requests import REQUEST_TYPES, Context
from annotator.correction.review import Review
from annotator.editing.edits import Action
from annotator.editing.spans import SpanDescriber
from annotator.formats.sources import find_uploads
from annotator.formats.timeml.reader import read_document
from annotator.formats.timeml.writer import write_document
from annotator.timeml.anchoring import Anchoring
from annotator.timeml.markables import Kind
from annotator.timeml.signals import signal_of
from annotator.workflows.importing import import_documents
from annotator.workspace.records import Settings

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
WORDS = ("opened", "flooded", "closed", "dried", "reopened")
MENTIONS = ("t0", "ei1", "ei2", "ei3", "ei4", "ei5")
_FIELDS = {field.name for request_type in REQUEST_TYPES.values() for field in fields(request_type)}
_BLANK = dict.fromkeys(("source", "relation", "target", "span", "quote", "comment", "person"), "") | {
    "key": None,
    "keys": (),
    "kind": Kind.EVENT,
    "extent": (0, 0),
    "attributes": {},
    "choice": 0,
    "move": Move(events=(("ei1",), ("ei2",)), chain="BEFORE"),
    "anchoring": Anchoring.STORY,
}


def tlink(claim, number=1, extra=""):
    """The element for a claim such as "ei1 BEFORE t0"."""
    source, relation, target = claim.split()
    first = "timeID" if source.startswith("t") else "eventInstanceID"
    second = "relatedToTime" if target.startswith("t") else "relatedToEventInstance"
    return f'<TLINK lid="l{number}" relType="{relation}" {first}="{source}" {second}="{target}"{extra}/>'


def story(*claims, instances=5, tail=""):
    """A date and five events, of which the first `instances` have a MAKEINSTANCE."""
    lines = [
        f"{DECLARATION}<TimeML>",
        '<DCT><TIMEX3 tid="t0" type="DATE" value="2024-05-02" functionInDocument="CREATION_TIME">'
        "2 May</TIMEX3></DCT>",
        "<TEXT>",
        *(
            f'The café <EVENT eid="e{n}" class="OCCURRENCE">{word}</EVENT>.'
            for n, word in enumerate(WORDS, 1)
        ),
        "</TEXT>",
        *(
            f'<MAKEINSTANCE eventID="e{n}" eiid="ei{n}" tense="PAST" aspect="NONE"/>'
            for n in range(1, instances + 1)
        ),
        *(tlink(claim, n) for n, claim in enumerate(claims, 1)),
        *([tail] if tail else []),
        "</TimeML>\n",
    ]
    return "\n".join(lines)


def parse(content):
    return read_document(content.encode() if isinstance(content, str) else content, "story.tml")


def ask(what, **given):
    """A request: an `Action`, or a claim to answer.

    Fields that only other actions have are dropped, and those that are not given are blank, so that a test can
    draw an action at random. A confidence is a probability here.
    """
    if not isinstance(what, Action):
        what, given = (
            Action.ANSWER,
            given | dict(zip(("source", "relation", "target"), what.split(), strict=True)),
        )
    assert given.keys() <= _FIELDS, "no request has such a field"
    if given.get("confidence"):
        given["confidence"] = round(100 * given["confidence"])
    if what is Action.COMMENT and "source" in given:
        given["about"] = given["source"], given["target"]
    own = {field.name for field in fields(REQUEST_TYPES[what])}
    return REQUEST_TYPES[what](**{name: value for name, value in (_BLANK | given).items() if name in own})


def do(draft, what, describer=None, scheme=None, **given):
    """Carry out a request on a draft that has no workspace and no proposals."""
    settings = Settings(model="")
    review = partial(Review, draft, settings, proposing=False)
    context = Context(draft, scheme or settings.scheme, review, describer or SpanDescriber())
    edit = ask(what, **given).to_edit(context)
    draft.apply(edit)
    return edit


def written(draft):
    return write_document(draft.document, draft.links)


def claims(links):
    return sorted(f"{link.source} {link.relation} {link.target}" for link in links.values())


def meaning(document, links):
    """What links say, who made them and their signals' words, whatever their ids, direction and order."""
    rank = document.positions
    signals = {key: document.markables.get(signal_of(document, key, link)) for key, link in links.items()}
    links = {
        key: replace(link, signal=signals[key] and document.text[signals[key].start : signals[key].end])
        for key, link in links.items()
    }
    forward = (
        link.seen_from(min(link.pair, key=rank.get)) if document.is_sound(link) else link
        for link in links.values()
    )
    return Counter(
        replace(link, id=None, source=rank.get(link.source), target=rank.get(link.target)) for link in forward
    )


def store(workspace, content, name="story.tml"):
    """Import a document, and return its number."""
    (report,) = import_documents(workspace, find_uploads([(name, content.encode())]))
    return report.id


def dated(values, *claims):
    """`story` with the times t1, t2 and so on. A value may bring more attributes: '1998" mod="START'."""
    times = (
        f'<TIMEX3 tid="t{n}" type="DATE" value="{value}">time {n}</TIMEX3>.'
        for n, value in enumerate(values, 1)
    )
    return story(*claims).replace("</TEXT>", f"{' '.join(times)}</TEXT>")
