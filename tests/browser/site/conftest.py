import os
import shutil
from contextlib import suppress

import pytest

from nn_core.cli import main
from nn_core.lessons import reading
from nn_core.lessons.reading import all_lessons
from nn_core.publishing import recordings

FIRST = reading.FOLDER / "2-line.toml"
PATIENCE_MS = 60_000  # Python starts slowly on a busy machine
APP = "https://app.example"


@pytest.fixture(scope="session")
def published(tmp_path_factory, missing, thorough):
    if not shutil.which("npm"):
        missing("Publishing needs Node.js and npm.")
    # Publishing is slow, so pytest's other processes use a site that one has finished.
    base = tmp_path_factory.getbasetemp()
    finished = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "published"
    if finished.exists():
        return finished
    root, own = tmp_path_factory.mktemp("host"), tmp_path_factory.mktemp("lessons")
    text = FIRST.read_text("utf-8")
    title = all_lessons()[0]["line"].title
    (own / "20-mine.toml").write_text(text.replace(title, "Mine </script>", 1), "utf-8")
    command = ["publish", str(root / "course" / "net"), "--lessons", str(own), "--app", APP]
    with pytest.MonkeyPatch.context() as patch:
        if not thorough:  # recording runs is most of the work, and the student below plays few
            patch.setattr(reading, "lesson_files", lambda own: [FIRST, *own.iterdir()])
            patch.setattr(recordings, "OFFERED", ("moons", "xor"))
            patch.setattr(recordings, "PRESETS", {})
        assert main(command) == 0
    with suppress(OSError):  # another finished first
        root.rename(finished)
    return finished
