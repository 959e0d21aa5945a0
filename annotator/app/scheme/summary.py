"""A scheme's labels, pairs and attributes in words, and its files to download."""

from collections.abc import Iterator

import streamlit as st

from annotator.algebra import relations as allen
from annotator.algebra.relations import Relation
from annotator.app.downloads import download, renew_downloads_on_reconnect
from annotator.app.session import as_text
from annotator.formats.scheme_bundles import write_bundle
from annotator.timeml.labels import ALLEN_NAMES
from annotator.timeml.markables import OWN
from annotator.timeml.pairs import Chooser, Ends, Events, PairPolicy, PairRule
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import count

_ENDS = {
    Ends.EVENT_EVENT: "Two {event}s",
    Ends.EVENT_TIME: "Each {event} with a time",
    Ends.TIME_TIME: "Two times",
    Ends.EVENT_DATE: "Each {event} with the document's date",
    Ends.TIME_DATE: "Each time with the document's date",
}
_EVENTS = {Events.ALL: "event", Events.VERBS: "verbal event", Events.MAIN: "main event"}
_DISTANCES = {None: "at any distance", 0: "in one sentence", 1: "in one sentence or in neighbouring ones"}
_CHOSEN = {
    Chooser.MODEL: "The model asks about the pairs that an annotator would link.",
    Chooser.TIMELINE: "The model asks about as many pairs as it takes to place every event.",
}


def show(scheme: Scheme) -> None:
    labels, rest = st.columns((3, 2), gap="large")
    rows: list[tuple[str, ...]] = [("Key", "Label", "Meaning", "Allen's relations"), ("-",) * 4]
    for choice in scheme.choices:
        words = choice.key, choice.name, choice.help or f"A {choice.phrase} B."
        rows.append((*map(as_text, words), _members(scheme.meanings[choice.label])))
    labels.markdown("\n".join(f"|{'|'.join(row)}|" for row in rows))
    with rest:
        for title, lines in (("Pairs", _pairs(scheme.pairs)), ("Own attributes", _attributes(scheme))):
            st.markdown(f"**{title}**\n\n" + ("\n".join(f"- {as_text(line)}" for line in lines) or "None."))
        _downloads(scheme)


def _members(meaning: Relation) -> str:
    members = (name for name, base in ALLEN_NAMES.items() if base & meaning)
    return "any" if meaning == allen.ANYTHING else " ".join(members)


def _pairs(policy: PairPolicy) -> Iterator[str]:
    if not policy.lists:
        yield _CHOSEN[policy.chooser]
        return
    yield from (_rule(ends, rule) for ends, rule in policy.rules.items())
    if policy.table:
        pairs = count(sum(map(len, policy.table.values())), "pair")
        effect = "There it replaces the rules above." if policy.rules else "No other pair is asked."
        yield f"A table lists {pairs} in {count(len(policy.table), 'document')}. {effect}"
    yield f"An answer that follows from others is {'filled in' if policy.fill_implied else 'still asked'}."


def _rule(ends: Ends, rule: PairRule) -> str:
    which = _ENDS[ends].format(event=_EVENTS[rule.events])
    distance = _DISTANCES.get(rule.sentences, f"at most {rule.sentences} sentences apart")
    return f"{which}." if "date" in ends else f"{which}, {distance}."


def _attributes(scheme: Scheme) -> Iterator[str]:
    for kind, attributes in scheme.attributes.items():
        for name, values in attributes.items():
            allowed = "any text" if values is None else ", ".join(filter(None, values))
            yield f"{name.removeprefix(OWN)}, on {kind}s: {allowed}"


def _downloads(scheme: Scheme) -> None:
    bundle = write_bundle(scheme)
    files = {"TOML": bundle.definition, "guidelines": bundle.guidelines, "table of pairs": bundle.table}
    with st.container(horizontal=True):
        for title, file in files.items():
            if file:
                download(f"Download the {title}", file[1], file[0], mime="application/octet-stream")
    if scheme.pairs.table and not bundle.table:
        st.caption("The table came with an import, so the TOML does not name it. A backup holds it.")
    renew_downloads_on_reconnect()
