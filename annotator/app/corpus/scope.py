"""Whose work a tab looks at, and bringing the index of that up to date."""

import time
from collections.abc import Iterable

import streamlit as st

from annotator.workflows.corpus.stored import StoredCorpus

_SECONDS_BETWEEN_UPDATES = 0.4


def show_progress(steps: Iterable[int], total: int, words: str) -> None:
    """Take all the steps, each of which gives the number done. Quick work shows nothing."""
    place, shown = st.empty(), time.monotonic()
    for done in steps:
        if time.monotonic() - shown > _SECONDS_BETWEEN_UPDATES:
            place.progress(min(1, done / total), f"{words}: {done:,} of {total:,}")
            shown = time.monotonic()
    place.empty()


def indexed(corpus: StoredCorpus) -> StoredCorpus:
    due, steps = corpus.refresh()
    show_progress(
        steps, due, "Indexing the documents that are new or changed. You can leave, and it goes on from here"
    )
    return corpus


def choose_owner(corpus: StoredCorpus, everyone: str, key: str) -> str | None:
    """Ask whose work is meant, if there is any choice. Return its owner, or None for `everyone`."""
    authors = corpus.authors()
    if len(authors) < 2 and all(version.writable for version in corpus.versions):
        return None
    # The first lead's id is empty, so the options are not the bare ids.
    owners = {f"by {owner}": owner for owner in authors}
    chosen = st.selectbox(
        "Whose work",
        ["all", *owners],
        format_func=lambda option: authors[owners[option]] if option in owners else everyone,
        key=key,
        persist_state="session",
        width=220,
    )
    return owners.get(chosen)
