"""Browser profiles that one test hands on to the next, emptied.

Half of a first visit goes on compiling Streamlit's scripts. One tab is left open in each profile,
so that its process lives on, with those scripts compiled.
"""

from urllib.parse import urlsplit

# A display of 15 frames a second, with no transitions: drawing is much of what a visit costs.
SLOW_DISPLAY = """{
  const request = requestAnimationFrame;
  const waiting = new Set();
  window.requestAnimationFrame = (draw) => {
    const id = setTimeout(() => request((now) => waiting.delete(id) && draw(now)), 50);
    waiting.add(id);
    return id;
  };
  window.cancelAnimationFrame = (id) => waiting.delete(id);
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("*, ::before, ::after { transition: none !important }");
  document.adoptedStyleSheets.push(sheet);
}"""


class Profile:
    """One visitor's browser: its tabs share their storage and cookies, and nobody else's."""

    def __init__(self, browser, url, **options):
        self.context, self.origins = browser.new_context(**options), set()
        self.context.add_init_script(SLOW_DISPLAY)
        self.kept = self.context.new_page()
        self.kept.goto(f"{url}/_stcore/health")
        self.context.on("request", self.note)

    def note(self, request):
        if (parts := urlsplit(request.url)).scheme == "http":
            self.origins.add(f"http://{parts.netloc}")

    @property
    def pages(self):
        return [page for page in self.context.pages if page is not self.kept]

    def empty(self):
        for page in self.pages:
            page.close()
        self.context.set_offline(False)
        self.context.clear_cookies()
        tools = self.context.new_cdp_session(self.kept)
        for origin in self.origins:
            tools.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
        tools.detach()
        self.origins.clear()
