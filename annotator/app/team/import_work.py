"""Importing TimeML as a named person's work."""

from collections.abc import Iterable
from itertools import chain

import streamlit as st

from annotator.app.importing import path_field, show_failure, show_problems, show_progress, start_job
from annotator.app.session import access, as_text
from annotator.formats.sources import Found, find_files, find_uploads
from annotator.team.import_work import ImportedWork, import_work, outcome_in_words
from annotator.workflows.import_jobs import ImportJob, LatestImports

_IMPORTS: LatestImports[str, ImportedWork] = LatestImports()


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
                "TimeML files, or a .zip or .tar.gz of a folder", accept_multiple_files=True
            )
            paths = path_field()
            submitted = st.form_submit_button("Import", type="primary")
        if submitted and not (name and (uploads or paths)):
            st.warning("Say whose work it is, and choose their files.")
        elif submitted and name:
            files = [(upload.name, upload.getvalue()) for upload in uploads]

            def find() -> Iterable[Found]:
                return chain(find_uploads(files), find_files(paths))

            start_job(_IMPORTS, ImportJob(name, find, lambda: import_work(lead, name, find())))
        if job := _IMPORTS.latest(access().outbox):
            _report(job)


def _report(job: ImportJob[str, ImportedWork]) -> None:
    if not job.is_over:
        show_progress(job)
        return
    errors, passed_over = job.problems()
    imported = [report for report in job.reports if isinstance(report, ImportedWork)]
    (st.warning if errors else st.success)(as_text(outcome_in_words(job.request, imported, len(errors))))
    show_failure(job)
    show_problems(errors, passed_over)
    st.button("Dismiss", on_click=_IMPORTS.dismiss, args=(job,), type="tertiary")
