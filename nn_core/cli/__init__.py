"""The `glassnet` command. Each subcommand is a module with `add_arguments` and `run`.

A `run` that continues after bad input returns the exit status.
"""

import argparse
import importlib
import io
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from threading import current_thread, main_thread
from typing import NoReturn

from ..config.kinds import SettingError
from ..refusal import Refusal

COMMANDS = {
    "serve": "start the app (this is the default, if no command is given)",
    "train": "train a neural network in the terminal, and report its loss and accuracy",
    "publish": "write Glassnet as a static site, which trains in the visitor's browser",
    "grade": "mark homework, retraining each student's runs to check them",
    "exercises": "write the coding exercises as a notebook that checks itself",
    "predict": "use a saved model to make predictions for pictures or table rows",
    "export": "write a saved model as a NumPy or PyTorch script, a notebook, ONNX or a web page",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(message)


def flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def _parse(words: list[str]) -> argparse.Namespace:
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words = ["serve", *words]
    parser = _Parser(prog="glassnet", description="Watch a neural network learn.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        # No abbreviations: a flag added later would break a script that used one.
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name == words[0]:  # import only what this command needs
            module = importlib.import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run, command=name)
    return parser.parse_args(words)


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """SIGTERM would end Python on the spot. As an exit, it lets `finally` blocks tidy up."""
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def complain(problem: str) -> int:
    """Name bad input in one line on standard error. Returns the exit status for that."""
    print("glassnet:", " ".join(problem.split()), file=sys.stderr)
    return 2


def main(words: Sequence[str] | None = None) -> int:
    """Run a command. Bad input gives one line on standard error, and status 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack the letters of a name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = _parse(list(sys.argv[1:] if words is None else words))
        # The server has a handler of its own, and only the main thread may set one.
        is_ours = arguments.command != "serve" and current_thread() is main_thread()
        with _unwinding_on_sigterm() if is_ours else nullcontext():
            return arguments.run(arguments) or 0
    except SettingError as error:
        problem = f"{flag(error.setting)} {error.args[1]}"
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except Refusal as error:
        problem = str(error)
    except MemoryError:
        problem = "out of memory: use a smaller network or less data, or close other programs"
    except KeyboardInterrupt:
        return 130
    return complain(problem)
