"""Glassnet as a static site: the same views, answered by the same Python, in the browser.

site.py lists the site's files. Its Python is fetched by packages.py, packed by runtime.py and
joined to Glassnet's code by browser_python.py, and in_browser.py is what runs there. The app offers
the same Python through served.py. The browser's side is static/site.
"""
