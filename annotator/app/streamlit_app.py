"""The script that Streamlit runs."""

from annotator.app.navigation import run

run()
