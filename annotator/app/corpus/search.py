"""The Search tab: the query's fields, and its hits."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from annotator.app.corpus import hits
from annotator.app.corpus.scope import choose_owner, indexed
from annotator.app.session import as_text, show_error
from annotator.corpus.queries import End, Query
from annotator.errors import InputError, ModelError
from annotator.timeml.labels import NON_ANSWERS, TEMPEVAL_TYPES, TIMEML, VAGUE
from annotator.timeml.scheme import Scheme
from annotator.timeml.subordination import OTHER_TYPES
from annotator.timeml.wording import count
from annotator.workflows.corpus.stored import StoredCorpus
from annotator.workflows.corpus.tables import LINK_ORIGINS, SPAN_ORIGINS

_KEPT: Mapping[str, Any] = {"persist_state": "session", "bind": "query-params"}
"""Each field is in the address, so a search survives a reload and can be bookmarked."""
_KINDS = {"event": "Event", "time": "Time", "date": "The document's date"}
_WORDS_HELP = "Case and the kind of apostrophe do not matter. Put a phrase in quotation marks."


def show(corpus: StoredCorpus) -> None:
    query, owner = _ask(corpus)
    corpus = indexed(corpus if owner is None else corpus.by(owner))
    try:
        results = corpus.search(query)
    except (InputError, ModelError) as error:
        show_error(error)
        return
    noun = "span" if query.spans else "link"
    heading = f"**{count(results.total, noun)}** in {count(results.documents, 'document')}"
    hits.show(corpus, hits.Listing((query, owner), heading, results.total, results.found, query.spans))


def _ask(corpus: StoredCorpus) -> tuple[Query, str | None]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        sort = st.segmented_control(
            "Find", ("Links", "Spans"), default="Links", required=True, key="find", **_KEPT
        )
        spans, fields = sort == "Spans", dict[str, Any]()
        first = st.text_input("Words" if spans else "A's words", key="a", help=_WORDS_HELP, **_KEPT)
        if not spans:
            fields["relation"] = st.selectbox(
                "Relation",
                _relations(corpus.settings.scheme),
                None,
                placeholder="Any",
                key="relation",
                help="B AFTER A is found as A BEFORE B, and is shown so.",
                **_KEPT,
            )
            second = st.text_input("B's words", key="b", help=_WORDS_HELP, **_KEPT)
        owner = choose_owner(corpus, "Everyone's", "whose")
        with st.popover("More filters"), st.container(width=640):
            ends = st.columns(1 if spans else 2)
            with ends[0]:
                fields["source"] = _end("" if spans else "A", first)
            if not spans:
                with ends[1]:
                    fields["target"] = _end("B", second)
            fields |= _further(spans)
    query = Query(spans, **{name: value for name, value in fields.items() if value})
    if hidden := _hidden_filters(query):
        st.caption(as_text(f"Also filtered by: {'; '.join(hidden)}."))
    return query, owner


def _relations(scheme: Scheme) -> list[str]:
    """The scheme's own come first. Imported files may have any of the others."""
    own = (choice.name for choice in scheme.choices)
    return list(dict.fromkeys([*own, *TIMEML, *TEMPEVAL_TYPES, VAGUE, *NON_ANSWERS, *OTHER_TYPES]))


def _end(name: str, words: str) -> End:
    key, kinds = name.lower() or "span", _KINDS if name else _KINDS | {"signal": "Signal"}

    def label(what: str) -> str:
        return f"{name}'s {what}" if name else what.capitalize()

    lemma_help = "An English word in any of its forms: say finds said and saying."
    lemma = st.text_input(label("lemma"), key=f"{key}-lemma", help=lemma_help, **_KEPT)
    kind = st.selectbox(
        label("kind"), kinds, None, kinds.__getitem__, f"{key}-kind", placeholder="Any", **_KEPT
    )
    typed = st.text_input(
        label("attributes"), placeholder="Like class=STATE, tense=PAST", key=f"{key}-has", **_KEPT
    )
    return End(words, lemma, kind or "", tuple(part.strip() for part in typed.split(",") if part.strip()))


def _further(spans: bool) -> dict[str, Any]:
    origins = {str(origin): words for origin, words in (SPAN_ORIGINS if spans else LINK_ORIGINS).items()}
    left, right = st.columns(2)
    return {
        "origin": left.selectbox(
            "Origin",
            origins,
            None,
            lambda name: origins[name].capitalize(),
            "origin",
            placeholder="Any",
            **_KEPT,
        ),
        "text": right.text_input("Only in documents with", key="text", help=_WORDS_HELP, **_KEPT),
        "signal": not spans and left.text_input("The signal's words", key="signal", **_KEPT),
        "in_conflict": right.checkbox("Only what is in a conflict", key="conflict", **_KEPT),
        "as_written": not spans and right.checkbox("Only in the direction written", key="written", **_KEPT),
    }


def _hidden_filters(query: Query) -> list[str]:
    """Describe the filters that are out of sight while the menu is closed."""
    ends = {"": query.source} if query.spans else {"A's ": query.source, "B's ": query.target}
    values = {
        **{
            f"{name}{what}": value
            for name, end in ends.items()
            for what, value in (
                ("lemma", end.lemma),
                ("kind", end.kind),
                ("attributes", ", ".join(end.attributes)),
            )
        },
        "origin": query.origin,
        "signal": query.signal,
        "documents with": query.text,
    }
    switches = {"in a conflict": query.in_conflict, "the direction written": query.as_written}
    return [*(f"{name} {value}" for name, value in values.items() if value), *filter(switches.get, switches)]
