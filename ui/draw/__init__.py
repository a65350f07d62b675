"""The Draw page's own Streamlit elements."""
