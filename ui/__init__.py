"""The Streamlit side: shell/ is what every page has, and each page has a folder."""
