"""A visitor's own table on the server."""

import asyncio
import importlib
from concurrent.futures import ThreadPoolExecutor

from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser

from nn_core.live.address.place import read_place
from nn_core.live.running import own_table


def test_a_column_with_a_stray_word_is_among_the_features_to_remove(host, complete):
    rows = "".join(f"{n},{n % 7},{'oops' if n == 9 else n / 2},{n % 2}\n" for n in range(40))
    digest = host.uploads.add("me", "table", "t.csv", f"id,age,mass,label\n{rows}".encode())
    recipe = read_place(f"dataset=table&table={digest}").recipe
    reading = complete(own_table.read(host, "me", recipe))
    assert "leave the column out" in reading.problem
    assert reading.features == ["age", "mass"]


def test_a_large_upload_is_not_spooled_to_disk():
    importlib.import_module("ui.shell.private")

    async def body():
        yield b'--b\r\nContent-Disposition: form-data; name="f"; filename="t.csv"\r\n\r\n'
        yield b"1,2\n" * 1_000_000 + b"\r\n--b--\r\n"

    headers = Headers({"content-type": "multipart/form-data; boundary=b"})
    with ThreadPoolExecutor(1) as thread:  # Playwright may own this thread's event loop
        file = thread.submit(asyncio.run, MultiPartParser(headers, body()).parse()).result()["f"]
    assert file.size == 4_000_000
    assert file.file.name is None  # a spooled file gets a name when it reaches the disk
