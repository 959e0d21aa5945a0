"""A story with signals, SLINKs and ALINKs, and short ways to edit and compare those."""

from annotator.editing.details import cited
from annotator.editing.edits import Action
from annotator.timeml.links import Claim
from annotator.timeml.markables import Kind
from annotator.timeml.subordination import OTHER_TYPES, other_links
from tests.support.documents import do, story

SLINK = '<SLINK lid="l8" relType="MODAL" eventInstanceID="ei1" subordinatedEventInstance="ei2" syntax="vp"/>'
ALINK = (
    "<ALINK lid='l9' eventInstanceID='ei3'  relatedToEventInstance='ei4' relType='INITIATES' signalID='s2' />"
)
SIGNALLED = (
    story("ei1 BEFORE ei2", "ei3 BEFORE ei4", tail=f"{SLINK}\n{ALINK}")
    .replace('The café <EVENT eid="e2"', '<SIGNAL sid="s1">Then</SIGNAL> it <EVENT eid="e2"')
    .replace("flooded</EVENT>.", 'flooded</EVENT>, <SIGNAL sid="s3">later</SIGNAL> on.')
    .replace('The café <EVENT eid="e4"', '<SIGNAL sid="s2">Afterwards</SIGNAL> it <EVENT eid="e4"')
    .replace('relatedToEventInstance="ei2"/>', 'relatedToEventInstance="ei2" signalID="s1"/>')
)
"""The link from ei1 to ei2 cites s1, and that from ei3 to ei4 cites nothing."""


def details(pair, *said, signal=None):
    """The fields of a request that gives a pair such as "ei1 ei2" just the links `said`, or else only a signal."""
    source, target = pair.split()
    claims = tuple(Claim(OTHER_TYPES[claim.split()[1]][0], *claim.split()) for claim in said)
    fields = {"claims": None if signal is not None and not said else claims, "signal": signal}
    return {"what": Action.SET_DETAILS, "source": source, "target": target, **fields}


def others(document):
    return sorted(f"{link.source} {link.relation} {link.target}" for link in other_links(document))


def signals(document, links):
    """The words of each pair's signal, by the pair's places in the text."""
    found = {}
    for pair in {link.pair for link in links.values()}:
        if signal := cited(document, {key: link for key, link in links.items() if link.pair == pair}):
            span = document.markables[signal]
            found[tuple(sorted(map(document.positions.get, pair)))] = document.text[span.start : span.end]
    return found


def placed(document):
    """The SLINKs and ALINKs, whatever the ids of their events."""
    places = document.positions
    return sorted(
        (link.kind, places[link.source], link.relation, places[link.target]) for link in other_links(document)
    )


def any_detail(draft, choose):
    """`choose` picks one of a sequence."""
    marked = [key for key, span in draft.markables.items() if span.kind is Kind.SIGNAL]
    if draft.links and choose([True, False]):
        return do(
            draft, **details(" ".join(choose(list(draft.links.values())).pair), signal=choose(["", *marked]))
        )
    mentions = list(draft.document.mentions)[:5]
    ends = choose(mentions), choose(mentions)
    said = (
        f" {choose(['MODAL', 'FACTIVE', 'INITIATES'])} ".join(choose([ends, ends[::-1]]))
        for _ in range(choose([0, 1, 1, 2]))
    )
    return do(draft, **details(" ".join(ends), *said))
