"""Who has taken part in a study, and removing one of them."""

from collections.abc import Sequence

import streamlit as st

from annotator.app.downloads import download
from annotator.app.session import local_time
from annotator.app.study.shared import changing, open_studies, show_table
from annotator.study.design import PROLIFIC_RULE
from annotator.study.participants import Participant
from annotator.study.responses import write_consents
from annotator.timeml.wording import count
from annotator.workspace.studies import Study


def show(study: Study) -> None:
    studies = open_studies()
    people = studies.consenting(study)
    if not people:
        st.markdown("Nobody is taking part yet.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"{count(len(people), 'participant')} agreed to take part.", width="stretch")
        download("Download the consents", lambda: write_consents(studies.consenting(study)), "consents.csv")
        if st.button("Remove a participant", key=f"remove from {study.id}"):
            _remove_dialog(study, people)
    if study.design.checks:
        st.caption(PROLIFIC_RULE)
    show_table(["Participant", "Platform's ID", "Agreed", "Answers", "Failed checks"], map(_row, people))


def _row(person: Participant) -> list[str]:
    failures = person.check_failures
    return [
        person.name,
        person.platform_id,
        local_time(person.consented_at or 0),
        f"{len(person.responses)}{', finished' if person.finished else ''}",
        f"{sum(failures)} of {len(failures)}" if failures else "",
    ]


@st.dialog("Remove a participant")
def _remove_dialog(study: Study, people: Sequence[Participant]) -> None:
    labels = {
        person.name: ", ".join(filter(None, [person.name, person.platform_id]))
        + f": {count(len(person.responses), 'answer')}"
        for person in people
    }
    name = st.selectbox("Participant", labels, None, format_func=labels.__getitem__, filter_mode="contains")
    st.markdown(
        "Their answers and consent are deleted for good. Earlier exports and backups still hold them."
    )
    if st.button("Remove them", type="primary", key=f"remove {name}", disabled=name is None) and name:
        with changing() as manager:
            manager.remove_participant(study, name)
