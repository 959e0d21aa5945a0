"""Changing the ticked hits: choosing how, the preview, and undoing."""

from collections.abc import Callable

import streamlit as st

from annotator.app.corpus.scope import show_progress
from annotator.app.session import access, as_text, local_time
from annotator.timeml.attributes import AXIS_CHOICES, CHOICES
from annotator.timeml.labels import TIMEML
from annotator.timeml.markables import OWN, Kind
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import count
from annotator.workflows.corpus.planning import Operation, Plan, Verb, fill_plan
from annotator.workflows.corpus.stored import Found, StoredCorpus
from annotator.workspace.mends import MendRecord

_PLAN = "planned change"


def offer(
    corpus: StoredCorpus, spans: bool, ticked: Callable[[], list[Found]], done: Callable[[], None]
) -> None:
    for verb in [Verb.SET] if spans else [Verb.RELABEL, Verb.REVERSE, Verb.DELETE]:
        if st.button(f"{verb}…"):
            st.session_state.pop(_PLAN, None)
            _dialog(corpus, verb, ticked(), done)


@st.dialog("Change the ticked hits", width="medium")
def _dialog(corpus: StoredCorpus, verb: Verb, hits: list[Found], done: Callable[[], None]) -> None:
    operation = _choose(verb, corpus.settings.scheme)
    if operation is None:
        return
    plan: Plan | None = st.session_state.get(_PLAN)
    if plan is None or plan.operation != operation:
        plan = Plan(operation)
        versions = len({hit.version for hit in hits})
        show_progress(fill_plan(plan, corpus, hits), versions, "Checking the documents")
        st.session_state[_PLAN] = plan
    _preview(plan)
    # The key names the plan, so a click counts only for the preview that was on view.
    if plan.steps and st.button(as_text(plan.description), type="primary", key=f"carry out {plan.id}"):
        mender = access().mender()
        with st.spinner("Saving…", show_time=True):
            mender.carry_out(plan)
            done()
        st.rerun()


def _choose(verb: Verb, scheme: Scheme) -> Operation | None:
    if verb is Verb.RELABEL:
        labels = {choice.label: f"{choice.name}: A {choice.phrase} B" for choice in scheme.choices}
        labels |= {} if scheme.has_own_labels else {label: label for label in TIMEML if label not in labels}
        label = st.selectbox("New relation", labels, None, labels.__getitem__, placeholder="Choose one")
        return None if label is None else Operation(verb, label)
    if verb is not Verb.SET:
        return Operation(verb)
    choices = {**CHOICES[Kind.EVENT], **AXIS_CHOICES, **CHOICES[Kind.TIME]}
    choices |= {name: values for own in scheme.attributes.values() for name, values in own.items()}
    name = st.selectbox(
        "Attribute", choices, None, lambda name: name.removeprefix(OWN), placeholder="Choose one"
    )
    if name is None:
        return None
    if values := choices[name]:
        value = st.selectbox("Value", values, None, lambda value: value or "(none)", placeholder="Choose one")
    else:
        value = st.text_input("Value", None, key=f"value of {name}") or None
        value = "" if st.checkbox("Remove it instead") else value
    return None if value is None else Operation(verb, value, name)


def _preview(plan: Plan) -> None:
    left = {
        "there is nothing to change, or an end is missing": plan.unchanged,
        "in other people's work, which only they can change": plan.withheld,
        **{f"refused. {reason.rstrip('.')}": number for reason, number in plan.refusals.most_common(3)},
    }
    lines = [f"**{count(plan.changes, plan.noun)}** would change."]
    lines += [as_text(f"{count(number, plan.noun)} left: {why}.") for why, number in left.items() if number]
    if finished := sum(step.finished for step in plan.steps):
        lines.append(f"Of the documents, {finished:,} are finished, and stay so.")
    st.markdown("  \n".join(lines))
    if not plan.steps:
        return
    (st.warning if plan.made else st.success)(
        f"This makes {count(plan.made, 'conflict')} and mends {plan.mended:,}. "
        f"These documents have {count(plan.conflicts_before, 'conflict')} now, and would have {plan.conflicts_after:,}."
    )
    if plan.conflicts_before + plan.made - plan.mended != plan.conflicts_after:
        st.caption("Conflicts that share a link are counted once, so these figures need not add up.")
    if plan.examples:
        with st.expander(
            "The new conflicts" if plan.made == len(plan.examples) else "The first new conflicts"
        ):
            for name, links in plan.examples:
                st.markdown(
                    "\n- ".join([f"In {as_text(name)}, these cannot all hold:", *map(as_text, links)])
                )


def show_latest() -> None:
    """Show the visitor's latest change in bulk, with the earlier ones behind a button."""
    if not (records := access().mender().latest()):
        return
    with st.container(horizontal=True, vertical_alignment="center", key="latest-change"):
        _record(records[0])
        if records[1:]:
            with st.popover("Earlier changes", type="tertiary"):
                for record in records[1:]:
                    with st.container(horizontal=True, vertical_alignment="center"):
                        _record(record)


def _record(record: MendRecord) -> None:
    outcome = record.outcome or "It is still being made, or it was cut short."
    st.caption(as_text(f"{local_time(record.made_at)} · {record.description}. {outcome}"), width="content")
    if not record.undone and st.button("Undo", key=f"undo {record.id}", type="tertiary"):
        mender = access().mender()
        with st.spinner("Undoing…", show_time=True):
            mender.undo(record.id)
        st.rerun()
