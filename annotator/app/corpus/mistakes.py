"""The Likely mistakes tab."""

from collections.abc import Hashable
from dataclasses import dataclass

import streamlit as st

from annotator.app.corpus import hits
from annotator.app.corpus.scope import choose_owner, indexed
from annotator.app.session import as_text, discreet
from annotator.corpus.items import Sort, item_name
from annotator.corpus.suspicion import Source
from annotator.timeml.wording import count
from annotator.workflows.corpus.mistakes import Doubter, Reading, likely_mistakes
from annotator.workflows.corpus.stored import Found, StoredCorpus

_DOUBTER = Doubter()
_RANKING = "likely mistakes"
_POLL_SECONDS = 2
_LENIENCY = (
    "A model is lenient on the documents that it was trained on, and finds fewer of their mistakes. The shipped "
    "models were trained on TimeBank and AQUAINT, and a round on the documents that were finished here."
)


@dataclass(frozen=True, slots=True)
class _Ranking:
    """A ranking stays as it is while the model reads on, so that rows do not move under the pointer."""

    basis: Hashable
    read: int
    reasons: dict[Found, list[str]]


def show(corpus: StoredCorpus) -> None:
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        names = list(map(str, Source))
        chosen = st.pills(
            "Reasons", names, selection_mode="multi", default=names, key="reasons", persist_state="session"
        )
        owner = choose_owner(corpus, "Everyone's", "whose")
    corpus, sources = indexed(corpus if owner is None else corpus.by(owner)), tuple(map(Source, chosen))
    reading = _DOUBTER.go_on(corpus) if Source.DOUBT in sources else Reading(0, 0, [], pending=False)
    basis = sources, corpus.settings, tuple(corpus.versions), corpus.index.latest_edit()
    ranking: _Ranking | None = st.session_state.get(_RANKING)
    if ranking is None or ranking.basis != basis:
        reasons = {
            Found(suspect.place, item_name(Sort.LINK, suspect.case.key), suspect.case.turned): [
                *suspect.reasons.values()
            ]
            for suspect in likely_mistakes(corpus, sources)
        }
        ranking = st.session_state[_RANKING] = _Ranking(basis, reading.read, reasons)
    if Source.DOUBT in sources:
        with bar:
            line = st.fragment(_model_line, run_every=_POLL_SECONDS if reading.pending else None)
            line(corpus, ranking, [reading])
        if reading.total:
            st.caption(_LENIENCY)
    found = list(ranking.reasons)
    heading = f"**{count(len(found), 'link')}** to look at again, the likeliest mistake first"
    listing = hits.Listing(
        (sources, owner),
        heading,
        len(found),
        lambda part: found[part or slice(None)],
        reasons=ranking.reasons.__getitem__,
    )
    hits.show(corpus, listing)


def _model_line(corpus: StoredCorpus, ranking: _Ranking, fresh: list[Reading]) -> None:
    """`fresh` is empty when only this line is drawn again."""
    is_poll = not fresh
    reading = _DOUBTER.go_on(corpus) if is_poll else fresh.pop()
    if not reading.total:
        why = "Proposals are off for this work" if corpus.settings.model else "The workspace has no model"
        st.caption(f"{why}, so no model's doubts are shown.")
        return
    with st.container(horizontal=True, vertical_alignment="center", height=36, border=False):
        st.caption(
            f"The model has read {reading.read:,} of {count(reading.total, 'document')}.", width="content"
        )
        is_behind = reading.read > ranking.read
        is_wanted = is_behind and st.button("Add its latest doubts to the list", type="tertiary")
        # A list that has none of the model's doubts yet is not worth keeping still.
        if is_wanted or (is_behind and is_poll and not reading.pending and not ranking.read):
            del st.session_state[_RANKING]
            st.rerun()
    if problems := reading.problems:
        st.warning(
            as_text(f"The model failed on {count(len(problems), 'document')}. {discreet(problems[0])}")
        )
