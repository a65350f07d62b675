"""Tries a file of parts in a child process, so that a loop or an exit in it harms no server."""

import asyncio
import faulthandler
import os
import pickle
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from .files import run_source, tried
from .functions import PartError, Source

LOOPING = "it was still running after {:g} seconds. Look for an endless loop."
_CHILD = f"import sys; sys.path[0] = {str(Path(__file__).parents[2])!r}; import {__name__} as me"


async def trial(source: Source, seconds: float) -> list[str]:
    """What `tried` gives for the code, or its `PartError`. Cancelling it ends the child."""
    with TemporaryDirectory(prefix="glassnet-") as folder:
        outcome, stack = Path(folder, "outcome"), Path(folder, "stack")
        outcome.write_bytes(pickle.dumps((source, seconds)))
        nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.DEVNULL)
        child = await asyncio.create_subprocess_exec(
            sys.executable,
            "-c",
            f"{_CHILD}; me.in_child()",
            folder,
            **nowhere,  # type: ignore[arg-type]
        )
        try:
            await child.wait()
        finally:
            if child.returncode is None:
                child.kill()
                await child.wait()
        result = pickle.loads(outcome.read_bytes())  # from our own child, never from a visitor
        if isinstance(result, list):
            return result
        if isinstance(result, PartError):
            raise result
        dump = stack.read_text(errors="replace") if stack.exists() else ""
    line = re.search(rf'File "{re.escape(source.file)}", line (\d+)', dump)
    text = LOOPING.format(seconds) if dump.startswith("Timeout") else "it made Python quit."
    raise PartError(source.file, int(line[1]) if line else None, text)


def in_child() -> None:
    outcome = Path(sys.argv[1], "outcome")
    source, seconds = pickle.loads(outcome.read_bytes())
    with outcome.with_name("stack").open("w") as stack:
        faulthandler.dump_traceback_later(seconds, exit=True, file=stack)
        try:
            outcome.write_bytes(pickle.dumps(tried(run_source(source))))
        except PartError as error:
            outcome.write_bytes(pickle.dumps(error))
        os._exit(0)  # without waiting for any thread that the code has started
