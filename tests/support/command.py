"""Running the real `pbp` command."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from urllib.request import Request, urlopen

PBP = (sys.executable, "-m", "pbp")


def environment(**settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PBP_")}
    return inherited | {name: str(value) for name, value in settings.items()}


def run(*arguments, **settings):
    command = [*PBP, *map(str, arguments)]
    return subprocess.run(
        command, env=environment(**settings), capture_output=True, text=True, timeout=60
    )


@contextmanager
def running(*arguments, program=PBP, cwd=None, **settings):
    command = [*program, *map(str, arguments)]
    with subprocess.Popen(
        command, env=environment(**settings), stdout=subprocess.PIPE, text=True, cwd=cwd
    ) as process:
        try:
            yield process
        finally:
            process.terminate()
            process.wait(30)


def line_with(words, process):
    for line in process.stdout:
        if words in line:
            return line
    raise AssertionError(f"it ended without printing {words!r}")


def call(url, person, body=None):
    """One request to the API of a running site."""
    data = None if body is None else json.dumps(body).encode()
    with urlopen(Request(url, data, {"Authorization": f"Bearer {person['token']}"})) as answer:
        return json.load(answer)
