"""The Release tab, which only a lead has."""

import time
from dataclasses import dataclass

import streamlit as st

from annotator.app.corpus.scope import show_progress
from annotator.app.downloads import download, renew_downloads_on_reconnect
from annotator.app.export import FORMAT_NAMES, ask_for_split
from annotator.app.session import access, as_text, local_time, show_error
from annotator.errors import ModelError, OutputError
from annotator.formats.output.choice import OutputFormat
from annotator.timeml.wording import count, some_of
from annotator.workflows.corpus.release import STATEMENT, ReleaseOptions
from annotator.workflows.corpus.stored import StoredCorpus
from annotator.workflows.exporting import zipped
from annotator.workflows.results import Table

_MADE = "release"


@dataclass(frozen=True, slots=True)
class _Made:
    options: ReleaseOptions
    made_at: float
    documents: int
    archive: bytes
    statement: str
    cautions: list[str]
    aliases: list[str]


def show(corpus: StoredCorpus) -> None:
    left, right = st.columns((2, 3), gap="large")
    with left:
        st.markdown("A release is one archive: the corpus, its scheme and guidelines, and a data statement.")
        formats = st.pills(
            "Formats",
            FORMAT_NAMES,
            selection_mode="multi",
            default=[OutputFormat.TIMEML],
            format_func=FORMAT_NAMES.__getitem__,
        )
        finished_only = st.checkbox("Finished documents only")
        reviewed_only = st.checkbox("Reviewed links and spans only")
        split, is_sound = ask_for_split()
        options = ReleaseOptions(tuple(formats), finished_only, reviewed_only, split)
        if st.button("Make the release", type="primary", disabled=not (formats and is_sound)):
            st.session_state.pop(_MADE, None)
            try:
                st.session_state[_MADE] = _make(options, len({version.number for version in corpus.versions}))
            except (OutputError, ModelError) as error:
                show_error(error)
        made: _Made | None = st.session_state.get(_MADE)
        if made is None or made.options != options:
            return
        st.success(
            f"The release has {count(made.documents, 'document')}, as they were at {local_time(made.made_at)}."
        )
        download("Download the release", made.archive, "release.zip", type="primary")
        for caution in made.cautions:
            st.warning(as_text(caution))
        if made.aliases:
            st.caption(as_text(f"The statement names nobody: {', '.join(made.aliases)}."))
    with right, st.container(border=True, height=720, key="statement"):
        st.html("<style>.st-key-statement :is(h1, h2, h3) { font-size: 1.1rem; }</style>")
        st.markdown(made.statement)
    renew_downloads_on_reconnect()


def _make(options: ReleaseOptions, documents: int) -> _Made:
    lead, began = access(), time.time()
    release, steps = lead.release(options)
    show_progress(steps, documents, "Gathering the documents")
    with st.spinner("Writing the files…", show_time=True):
        people = lead.people()
        called, agreement = dict[str, str](), list[Table]()
        if people:
            from annotator.app.team.agreement import for_release

            called, agreement = for_release(lead)
        files = release.files(called, agreement)
    cautions = [f"{what}: {some_of(names, 3)}." for what, names in release.unfinished.items()]
    aliases = [f"{person.name} is {called[person.id]}" for person in people if person.id in called]
    return _Made(
        options, began, len(release.exports), zipped(files), files[STATEMENT].decode(), cautions, aliases
    )
