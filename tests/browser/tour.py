"""Going from every page to every other, each left while answers to it are still on their way."""

from itertools import pairwise

from playwright.sync_api import expect

# Each page's path, the view that only it shows, and the requests that only it makes.
PAGES = {
    "": ("player", {"run", "train-page"}),
    "Step_by_step": ("walkthrough", {"walk"}),
    "Lessons": ("lessons", {"lessons", "lessons-page"}),
    "Teach": ("assign", {"homework-choices"}),
    "Homework": ("homework", {"homework"}),
    "Compare": ("sweep", {"sweep"}),
    "Draw": ("draw", {"pad"}),
}
_RUN = "steps=10&sweep=seed=0"

_BEGIN = """async () => {
  const sheet = document.querySelector("link[href$='lib/base.css']").href;
  const { connection } = await import(new URL("transport.js", sheet));
  const { edit, onPlace } = await import(new URL("address.js", sheet));
  const { carry } = connection;
  let asked;
  connection.carry = (request, signal) => {
    asked?.push(request.view);
    return carry(request, signal);
  };
  window.tour = {
    leave(address, seed) {
      edit({ set_seed: seed }); // a new run, whose answers come when its page has gone
      const link = document.body.appendChild(document.createElement("a"));
      link.href = new URL(address, document.baseURI);
      link.dataset.page = "";
      link.click();
      link.remove();
    },
    async whoAnswers(seed) {
      asked = [];
      edit({ set_seed: seed });
      await new Promise(onPlace);
      return asked;
    },
  };
}"""


def every_pair(names):
    """A round trip on which each name follows each other one exactly once."""
    if len(names) == 1:
        return names
    first, second, *rest = names
    return [
        *(name for other in rest for name in (first, other)),
        first,
        *every_pair([second, *rest]),
        first,
    ]


def tour(page, paths, thorough=True):
    """From the first of the paths, which is open. Only the page in the address may show or ask.

    Unless it is `thorough`, each page is left only once.
    """
    route = every_pair(paths) if thorough else [*paths, paths[0]]
    page.evaluate(_BEGIN)
    for seed, (left, path) in enumerate(pairwise(route), 1):
        page.evaluate(f"tour.leave('./{path}?{_RUN}', {seed})")
        others = [PAGES[other] for other in paths if other != path]
        page.locator(f"[data-view={PAGES[path][0]}]").wait_for()
        expect(page.locator(", ".join(f"[data-view={view}]" for view, _ in others))).to_have_count(
            0
        )
        asked = set(page.evaluate(f"tour.whoAnswers({seed})"))
        assert not any(asked & requests for _, requests in others), (left, path, asked)
