"""Where the app's pages, views and lessons are."""

from pathlib import Path


def app_folder() -> Path:
    """A clone keeps the app beside the package; a wheel keeps it inside."""
    package = Path(__file__).parent
    return package / "_app" if (package / "_app").exists() else package.parent
