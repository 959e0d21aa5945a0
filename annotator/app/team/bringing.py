"""Importing TimeML as a named person's work."""

from itertools import chain

import streamlit as st

from annotator.app.importing import path_field
from annotator.app.session import access, as_text, show_error
from annotator.errors import InputError
from annotator.timeml.sources import find_files, find_uploads
from annotator.workflows.team.bringing import BroughtIn, import_work, outcome_in_words
from annotator.workflows.team.inviting import people_of

_ERRORS_SHOWN = 10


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
                [each.name for each in people_of(lead).all()],
                None,
                placeholder="Choose someone, or type a new name",
                accept_new_options=True,
            )
            uploads = st.file_uploader(
                "TimeML files, or a .zip or .tar.gz of a folder", accept_multiple_files=True
            )
            paths = path_field()
            submitted = st.form_submit_button("Import", type="primary")
        if not submitted:
            return
        if not name or not (uploads or paths):
            st.warning("Say whose work it is, and choose their files.")
            return
        found = chain(find_uploads((each.name, each.getvalue()) for each in uploads), find_files(paths))
        with st.spinner("Importing…", show_time=True):
            reports = list(import_work(lead, name, found))
        errors = [each for each in reports if isinstance(each, InputError)]
        brought = [each for each in reports if isinstance(each, BroughtIn)]
        (st.warning if errors else st.success)(as_text(outcome_in_words(name, brought, len(errors))))
        for error in errors[:_ERRORS_SHOWN]:
            show_error(error)
        if rest := errors[_ERRORS_SHOWN:]:
            st.expander("The other messages").text("\n".join(map(str, rest)))
