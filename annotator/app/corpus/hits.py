"""A list of hits: each in its sentences, to be opened, or ticked for a change in bulk."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from html import escape

import streamlit as st

from annotator.app import rows
from annotator.app.corpus import mending
from annotator.app.corpus.walks import start_walk
from annotator.app.session import as_text
from annotator.corpus.hits import Hit
from annotator.corpus.items import Sort
from annotator.text.direction import isolated
from annotator.timeml.markables import plain_attributes
from annotator.workflows.corpus.stored import Found, StoredCorpus

_COLUMNS = {"": 0.3, "Document": 2.3, "Hit": 3, "In the text": 7}
_PAGE, _LONGEST_NAME, _LONGEST_WORDS = 10, 34, 40
_TICKS = "ticked hits"
_SHOWN_ATTRIBUTES = ("class", "tense", "type", "value", "axis")
_STYLE = """<style>
.hit { font-size: 14px; line-height: 1.45; padding: 5px 0; overflow-wrap: anywhere; }
.hit mark { color: inherit; border-radius: 3px; padding: 0 2px; font-weight: 600; unicode-bidi: isolate; }
.hit .source { background: #3d7fe033; box-shadow: inset 0 -2px #3d7fe0; }
.hit .target { background: #e08a1e33; box-shadow: inset 0 -2px #e08a1e; }
.hit .signal { background: none; font-weight: 400; font-style: italic; text-decoration: underline dotted; }
.hit small { display: block; font-size: 12.5px; opacity: 0.7; }
</style>"""


@dataclass(frozen=True, slots=True)
class Listing:
    """A listing is the hits that a tab has to show."""

    identity: Hashable
    """Ticks and the page are forgotten when this changes."""
    heading: str
    total: int
    fetch: Callable[[slice | None], list[Found]]
    spans: bool = False
    reasons: Callable[[Found], list[str]] = lambda _: []


@dataclass
class _Ticks:
    """With `all_but`, the marked hits are the ones that are not ticked."""

    identity: Hashable
    all_but: bool = False
    marked: set[Found] = field(default_factory=set)

    def has(self, found: Found) -> bool:
        return (found in self.marked) != self.all_but

    def set(self, found: Found, ticked: bool) -> None:
        (self.marked.add if ticked != self.all_but else self.marked.discard)(found)

    def reset(self, all_but: bool = False) -> None:
        self.all_but, self.marked = all_but, set()


def show(corpus: StoredCorpus, listing: Listing) -> None:
    ticks: _Ticks | None = st.session_state.get(_TICKS)
    if ticks is None or ticks.identity != listing.identity:
        ticks = st.session_state[_TICKS] = _Ticks(listing.identity)
    st.html(_STYLE)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(listing.heading, width="content")
        chosen = listing.total - len(ticks.marked) if ticks.all_but else len(ticks.marked)
        if chosen > 0:
            st.markdown(f":gray[·] {chosen:,} ticked", width="content")
            mending.offer(
                corpus, listing.spans, lambda: list(filter(ticks.has, listing.fetch(None))), ticks.reset
            )
            st.button("Clear", type="tertiary", on_click=ticks.reset)
        if 0 < listing.total != chosen:
            st.button(f"Tick all {listing.total:,}", type="tertiary", on_click=ticks.reset, args=(True,))
        st.space("stretch")
        part = rows.choose_page(listing.total, f"hits {hash(listing.identity)}", _PAGE, keep=True)
    mending.show_latest()
    page = listing.fetch(part)
    with st.container(key="rows"):
        for found, hit in corpus.read_hits(page):
            _row(listing, ticks, found, hit)


def _row(listing: Listing, ticks: _Ticks, found: Found, hit: Hit) -> None:
    tick, name, claim, text = rows.cells(_COLUMNS)
    version, key, is_ticked = found.version, f"{found.version.log} {found.item}", ticks.has(found)
    tick.checkbox(
        f"Tick {as_text(hit.words(hit.source))} in {as_text(version.name)}",
        is_ticked,
        key=f"tick {key} {is_ticked}",
        label_visibility="collapsed",
        on_change=ticks.set,
        args=(found, not is_ticked),
    )
    name.button(
        f"**{as_text(isolated(_cut(version.name.rpartition('/')[2], _LONGEST_NAME)))}**",
        key=f"hit {key}",
        type="tertiary",
        on_click=lambda: start_walk(listing.fetch(None), found),
    )
    whose = f"<small>{escape(_cut(version.whose, _LONGEST_NAME))}</small>" if version.whose else ""
    claim.html(f"<div class='hit'>{_claim(hit)}{whose}</div>")
    sentences = "".join(_marked(words, role) for words, role in hit.pieces())
    reasons = "".join(f"<small>{escape(reason)}</small>" for reason in listing.reasons(found))
    text.html(f"<div class='hit'><div dir='auto'>{sentences}</div>{reasons}</div>")


def _claim(hit: Hit) -> str:
    source = _marked(_cut(hit.words(hit.source), _LONGEST_WORDS), "source")
    if hit.sort is Sort.SPAN:
        span = hit.document.markables[hit.key]
        given = plain_attributes(span)
        about = ", ".join([span.kind, *filter(None, map(given.get, _SHOWN_ATTRIBUTES))])
        return f"{source}<small>{escape(about)}</small>"
    return f"{source} {escape(hit.relation)} {_marked(_cut(hit.words(hit.target), _LONGEST_WORDS), 'target')}"


def _marked(words: str, role: str) -> str:
    return f"<mark class='{role}'>{escape(words)}</mark>" if role else escape(words)


def _cut(words: str, most: int) -> str:
    return words if len(words) <= most else f"{words[: most - 1]}…"
