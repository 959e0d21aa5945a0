"""The screens, and which one an address shows."""

from collections.abc import Callable

import streamlit as st

from annotator.access import Access
from annotator.app import components, correction, documents
from annotator.app.outage import announce_return, show_failure
from annotator.app.session import access, requested_document
from annotator.errors import TlinkerError
from annotator.workspace.people import Role

_VISITOR = "visitor"


def _with_document(screen: Callable[[], None]) -> Callable[[], None]:
    """A document opens in place of the screen that listed it, so closing it leads back there."""

    def show() -> None:
        number = requested_document()
        if number is None:
            screen()
        else:
            correction.show(number, st.query_params.get("work"))

    return show


def _sentence() -> None:
    # Imported here so that the first screen does not wait for the charting libraries.
    from annotator.app import sentence

    sentence.show()


def _corpus() -> None:
    from annotator.app.corpus import screen

    screen.show()


def _rounds() -> None:
    from annotator.app import rounds

    rounds.show()


def _study() -> None:
    from annotator.app.study import screen

    screen.show()


def _screens(visitor: Access) -> list[tuple[str, str, Callable[[], None]]]:
    """The first is the home screen. Leaving one out is a courtesy: the workflows decide what is allowed."""
    home = "documents", "Documents", _with_document(documents.show)
    corpus = "corpus", "Corpus", _with_document(_corpus)
    tools = [
        corpus,
        ("rounds", "Rounds", _rounds),
        ("study", "Study", _study),
        ("sentence", "Try a sentence", _sentence),
    ]
    if not (visitor.person or visitor.people()):
        return [home, *tools]
    from annotator.app.team import own, screen

    mine = "mine", "My documents", _with_document(own.documents)
    ready = "adjudicate", "To adjudicate", _with_document(own.to_adjudicate)
    leaving = [("sign-out", "Sign out", own.signing_out)] if visitor.person else []
    if visitor.role is Role.ANNOTATOR:
        return [mine, corpus, *leaving]
    if visitor.role is Role.ADJUDICATOR:
        return [
            ready,
            mine,
            ("agreement", "Agreement", _with_document(screen.agreement_alone)),
            corpus,
            *leaving,
        ]
    return [home, ("team", "Team", _with_document(screen.show)), ready, mine, *tools, *leaving]


def run() -> None:
    # A "material" or emoji icon would be fetched from another site.
    icon = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8">'
    icon += '<path d="M0 2h5M3 6h5" stroke="#1f5fbf" stroke-width="2"/></svg>'
    st.set_page_config(page_title="tlinker", page_icon=icon, layout="wide")
    components.run_script("double-clicks")
    try:
        visitor = access()
        # A tab that reconnects keeps its state, even if someone else has signed in meanwhile.
        if st.session_state.setdefault(_VISITOR, (visitor.id, visitor.role)) != (visitor.id, visitor.role):
            st.session_state.clear()
        pages = [
            st.Page(show, title=title, url_path=path, default=not at)
            for at, (path, title, show) in enumerate(_screens(visitor))
        ]
        announce_return()
        st.navigation(pages, position="top").run()
    except TlinkerError as error:
        show_failure(error)
