"""Importing annotated files as a named person's work."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

import streamlit as st

from annotator.app.importing import path_field, show_failure, show_problems, show_progress, start_job
from annotator.app.other_tools import OTHER_TOOLS, ask_names, show_conversions
from annotator.app.session import access, as_text
from annotator.formats.sources import Found, find_files, find_uploads
from annotator.formats.standoff.naming import Naming
from annotator.team.import_work import ImportedWork, import_work, outcome_in_words
from annotator.workflows.import_jobs import ImportJob, LatestImports


@dataclass(frozen=True, slots=True)
class _Request:
    person: str
    uploads: Sequence[tuple[str, bytes]]
    paths: Sequence[Path]
    names: Mapping[str, str] | None = None
    """This maps other tools' names to ours. It is None until the user has been asked."""


_IMPORTS: LatestImports[_Request, ImportedWork] = LatestImports()


def show() -> None:
    lead = access()
    with st.container(width=760):
        st.markdown(
            "Files annotated elsewhere become one person's finished work. Each joins the document that has its name "
            "and text, so two people's folders can be compared and adjudicated."
        )
        with st.form("import work", border=False, enter_to_submit=False):
            name = st.selectbox(
                "Whose work it is",
                [person.name for person in lead.people()],
                None,
                placeholder="Choose someone, or type a new name",
                accept_new_options=True,
            )
            uploads = st.file_uploader(
                "TimeML or another tool's files, or a .zip or .tar.gz of a folder",
                accept_multiple_files=True,
                help=OTHER_TOOLS,
            )
            paths = path_field()
            submitted = st.form_submit_button("Import", type="primary")
        if submitted and not (name and (uploads or paths)):
            st.warning("Say whose work it is, and choose their files.")
        elif submitted and name:
            _start(_Request(name, [(upload.name, upload.getvalue()) for upload in uploads], paths))
        if job := _IMPORTS.latest(lead.outbox):
            _report(job)


def _start(request: _Request) -> None:
    lead = access()
    naming = Naming(lead.as_lead().workspace.settings().scheme, request.names or {})

    def find() -> Iterable[Found]:
        return chain(find_uploads(request.uploads, naming), find_files(request.paths, naming=naming))

    job = ImportJob(
        request, find, lambda: import_work(lead, request.person, find()), asks=request.names is None
    )
    start_job(_IMPORTS, job)


def _report(job: ImportJob[_Request, ImportedWork]) -> None:
    if not job.is_over:
        show_progress(job)
        return
    if job.is_waiting:
        names = ask_names(job, access().as_lead().workspace.settings().scheme, partial(_IMPORTS.dismiss, job))
        if names is not None:
            _start(replace(job.request, names=names))
        return
    errors, passed_over = job.problems()
    imported = [report for report in job.reports if isinstance(report, ImportedWork)]
    (st.warning if errors else st.success)(
        as_text(outcome_in_words(job.request.person, imported, len(errors)))
    )
    show_failure(job)
    show_conversions(job)
    show_problems(errors, passed_over)
    st.button("Dismiss", on_click=_IMPORTS.dismiss, args=(job,), type="tertiary")
