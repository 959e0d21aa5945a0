"""What the correction screen and the server say to each other, without Streamlit."""
