"""Each page's form, described once: which fields it has, what they show, and what they change.

ui/shell/fields.py draws a description with Streamlit, and static/site/fields.js on the site.
"""
