"""The app's Save → Interactive page, for the command line."""

from pathlib import Path

from ..config import Config, ceilings
from ..config.kinds import SettingError
from ..datasets import Dataset
from ..live.address.place import Place
from ..live.address.recipe import Recipe
from ..live.running.live_run import LiveRun
from ..live.running.scenes import Scenery
from ..live.views.train.one_file import interactive_page
from ..live.work.scheduler import SLICES
from ..refusal import Refusal
from .blocking import wait_for
from .in_browser import lone_host

SUFFIXES = (".html", ".htm")


def check_page(path: Path, config: Config) -> None:
    """Refuse, before any training, a page that could not be written."""
    if path.suffix.lower() not in SUFFIXES:  # so that a slip cannot write over a model or a table
        raise Refusal(f"a page's name must end in .html, and {path} does not")
    if not path.parent.is_dir():
        raise Refusal(f"there is no folder {path.parent} for the page")
    try:
        ceilings.check(config)
    except SettingError as error:
        raise Refusal(f"a page shows only what the app can, and {error}") from None


def write_page(path: Path, config: Config, data: Dataset, paused_at: int | None = None) -> None:
    """Train the run again, keeping its frames."""
    if not len(data.x_train):
        raise Refusal("there are no training points: add at least one")
    place = Place(Recipe(config), {} if paused_at is None else {"at": paused_at})
    own = Scenery(data) if config.source.is_own else None
    live = LiveRun(lone_host(), place.recipe, own, SLICES)
    path.write_bytes(wait_for(interactive_page(live, place)))
