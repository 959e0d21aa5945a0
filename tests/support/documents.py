"""Small TimeML documents, and short ways to edit and compare them."""

import uuid
from collections import Counter
from dataclasses import replace

from annotator.editing.edits import Action
from annotator.editing.requests import Request, to_edit
from annotator.formats.sources import find_uploads
from annotator.formats.timeml.reader import read_document
from annotator.formats.timeml.writer import write_document
from annotator.workflows.importing import import_documents

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
WORDS = ("opened", "flooded", "closed", "dried", "reopened")
MENTIONS = ("t0", "ei1", "ei2", "ei3", "ei4", "ei5")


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


def ask(what, **fields):
    """A request: an `Action`, or a claim to answer."""
    if isinstance(what, Action):
        return Request(uuid.uuid4().hex, what, **fields)
    return Request(uuid.uuid4().hex, Action.ANSWER, *what.split(), **fields)


def do(draft, what, **fields):
    edit = to_edit(draft, ask(what, **fields))
    draft.apply(edit)
    return edit


def written(draft):
    return write_document(draft.document, draft.links)


def claims(links):
    return sorted(f"{link.source} {link.relation} {link.target}" for link in links.values())


def meaning(document, links):
    """What links say and who made them, whatever their ids, direction and order."""
    rank = document.positions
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
