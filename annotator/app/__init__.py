"""The Streamlit app. `streamlit run annotator/app` runs `streamlit_app.py`."""
