"""`glassnet publish`: write Glassnet as a folder of files for any web host."""

import argparse
import re
from contextlib import suppress
from pathlib import Path

from threadpoolctl import threadpool_limits

from ..lessons.reading import all_lessons
from ..publishing import folder
from ..publishing.preview import preview_server
from ..publishing.site import site_files
from ..refusal import Refusal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="where to write the site")
    parser.add_argument(
        "--lessons", type=Path, metavar="DIR", help="add your own lesson and exercise files"
    )
    parser.add_argument(
        "--app", default="", metavar="URL", help="link to the full app, running at this address"
    )
    parser.add_argument(
        "--source", default="", metavar="URL", help="link to Glassnet's source, at this address"
    )
    parser.add_argument(
        "--preview",
        action="store_true",
        help="then serve the site to this computer alone, so that you can try it",
    )


def _preview(site: Path) -> None:
    with preview_server(site) as server, suppress(KeyboardInterrupt):
        address = f"http://127.0.0.1:{server.server_port}/"
        print(f"Open {address} to try it. Press Ctrl-C to stop.", flush=True)
        server.serve_forever()


def run(arguments: argparse.Namespace) -> None:
    for name in ("app", "source"):
        if not re.fullmatch(r"(https?://[\w\[][^\s?#]*)?", getattr(arguments, name)):
            raise Refusal(f"--{name} must begin with https:// or http://, and hold no ? or #")
    folder.written_before(arguments.folder)  # to refuse it now, and not after the work
    if arguments.lessons and not any(arguments.lessons.glob("*.toml")):
        raise Refusal(f"--lessons: there is no folder of .toml files at {arguments.lessons}")
    lessons, problems = all_lessons(arguments.lessons)
    if problems:
        raise Refusal("; ".join(problems))
    for lesson in [each for each in lessons.values() if each.table_file]:
        del lessons[lesson.name]
        print(f"The lesson {lesson.name} is left out: only the full app can train on a table.")
    print("Fetching Python for browsers, unless it is cached, and recording the first runs…")
    with threadpool_limits(1):  # as in the app, so that both give the same weights
        files = site_files(lessons, arguments.app, arguments.source, own=arguments.lessons)
    folder.write(arguments.folder, files)
    size = sum(map(len, files.values())) / 1e6
    print(f"Wrote {arguments.folder} ({size:.0f} MB). Put it on any web host.")
    if arguments.preview:
        _preview(arguments.folder)
    else:
        print("To try it on this computer first, run the same command with --preview.")
