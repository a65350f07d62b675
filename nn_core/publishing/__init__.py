"""Glassnet as a static site: the same views, answered by the same Python, in the browser.

site.py lists the site's files. Its Python is fetched by packages.py and packed by runtime.py, and
in_browser.py is what runs there. The browser's side is static/site.
"""
