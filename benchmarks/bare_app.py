"""The least that a Streamlit app can do for a key: one rerun, which changes one number on the page.

The key K presses an ordinary button. `window.bare.send` asks for the rerun from a component instead.
"""

import streamlit as st

SCRIPT = """
export default function echo({ data, setStateValue }) {
  window.bare = { count: data, send: () => setStateValue("count", data + 1) };
}
"""
count = (st.session_state.get("bare") or {}).get("count") or 0
st.components.v2.component("bare", js=SCRIPT)(key="bare", data=count, on_count_change=lambda: None)
st.session_state["presses"] = st.session_state.get("presses", 0) + st.button("Rerun", shortcut="K")
st.text(count + st.session_state["presses"])
