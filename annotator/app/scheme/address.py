"""The scheme's screen in the address bar, which is what lets a reload come back to it."""

import streamlit as st

_PARAMETER = "scheme"
PARTS = {"summary": "Labels and pairs", "guidelines": "Guidelines", "change": "Change the scheme"}


def requested_part() -> str | None:
    part = st.query_params.get(_PARAMETER)
    return part if part in PARTS else None


def go_to_scheme(part: str | None = "summary") -> None:
    """Open one of the `PARTS`, or go back to the documents."""
    if part is None:
        st.query_params.pop(_PARAMETER, None)
    else:
        st.query_params[_PARAMETER] = part
