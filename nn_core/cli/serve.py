"""`glassnet serve`: start Streamlit on the app, wherever it is installed."""

import argparse
import os
import socket
from pathlib import Path

from ..home import app_folder
from ..live.work.uploads import BUDGET_MB
from ..refusal import Refusal
from .parts import add_parts_flag


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=int,
        metavar="N",
        help="the port to listen on; default: 8501, or the next one free",
    )
    parser.add_argument(
        "--address",
        default="localhost",
        metavar="A",
        help="the address to listen on; default: localhost, which only this computer can reach. "
        "0.0.0.0 lets other computers connect",
    )
    parser.add_argument("--lessons", type=Path, metavar="DIR", help="a folder of your own lessons")
    add_parts_flag(parser, ". They join the menus, and saving the file retrains")
    parser.add_argument(
        "--cores", type=int, metavar="N", help="how many processor cores to train on; default: 2"
    )
    parser.add_argument(
        "--upload-memory",
        type=int,
        metavar="MB",
        help=f"memory for all visitors' tables, pictures and models together; default: {BUDGET_MB}",
    )
    parser.add_argument(
        "--train-in-browser",
        action="store_true",
        help="train the built-in data sets in each student's browser, so that one server can hold "
        "a lecture hall. The first time, this needs Node.js and a connection",
    )


def run(arguments: argparse.Namespace) -> None:
    from streamlit.web.cli import main as streamlit

    options = [f"--server.address={arguments.address}"]
    if arguments.port is not None:
        if not 1 <= arguments.port <= 65535:
            raise Refusal(f"--port must be from 1 to 65535, not {arguments.port}")
        options.append(f"--server.port={arguments.port}")
    if arguments.lessons:
        if not arguments.lessons.is_dir():
            raise Refusal(f"--lessons: there is no folder {arguments.lessons}")
        os.environ["GLASSNET_LESSONS"] = str(arguments.lessons.resolve())
    if arguments.parts:
        if not arguments.parts.is_file():
            raise Refusal(f"--parts: there is no file {arguments.parts}")
        if arguments.train_in_browser:
            raise Refusal(
                "--parts trains on this computer, so it cannot go with --train-in-browser"
            )
        os.environ["GLASSNET_PARTS"] = str(arguments.parts.absolute())
    for flag, variable, value, most in (
        ("--cores", "GLASSNET_CORES", arguments.cores, 64),
        ("--upload-memory", "GLASSNET_UPLOAD_MB", arguments.upload_memory, 1_000_000),
    ):
        if value is not None:
            if not 1 <= value <= most:
                raise Refusal(f"{flag} must be from 1 to {most:,}, not {value}")
            os.environ[variable] = str(value)
    if arguments.train_in_browser:
        os.environ["GLASSNET_TRAIN_IN_BROWSER"] = "1"
    family = socket.AF_INET6 if ":" in arguments.address else socket.AF_INET
    try:
        socket.create_server((arguments.address, arguments.port or 0), family=family).close()
    except OSError as error:
        raise Refusal(f"cannot listen on {arguments.address}: {error.strerror}") from None

    streamlit(["run", str(app_folder() / "app.py"), *options], prog_name="streamlit")
