"""The screens, and which one an address shows."""

import streamlit as st

from annotator.app import correction, documents
from annotator.app.session import requested_document, show_error
from annotator.errors import TlinkerError


def _documents() -> None:
    number = requested_document()
    if number is None:
        documents.show()
    else:
        correction.show(number, st.query_params.get("work"))


def _sentence() -> None:
    # Imported here so that the first screen does not wait for the charting libraries.
    from annotator.app import sentence

    sentence.show()


def _rounds() -> None:
    from annotator.app import rounds

    rounds.show()


def _study() -> None:
    from annotator.app.study import screen

    screen.show()


def run() -> None:
    # A "material" or emoji icon would be fetched from another site.
    icon = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8">'
    icon += '<path d="M0 2h5M3 6h5" stroke="#1f5fbf" stroke-width="2"/></svg>'
    st.set_page_config(page_title="tlinker", page_icon=icon, layout="wide")
    pages = [
        st.Page(_documents, title="Documents", default=True),
        st.Page(_rounds, title="Rounds", url_path="rounds"),
        st.Page(_study, title="Study", url_path="study"),
        st.Page(_sentence, title="Try a sentence", url_path="sentence"),
    ]
    try:
        st.navigation(pages, position="top").run()
    except TlinkerError as error:
        show_error(error)
