"""The least that a Streamlit app can do for a key: one rerun, which changes one number on the page."""

import streamlit as st

SCRIPT = """
export default function echo({ data, setStateValue }) {
  window.bare = { count: data, send: () => setStateValue("count", data + 1) };
}
"""
count = (st.session_state.get("bare") or {}).get("count") or 0
st.components.v2.component("bare", js=SCRIPT)(key="bare", data=count, on_count_change=lambda: None)
st.text(count)
