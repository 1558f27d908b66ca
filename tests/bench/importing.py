"""Imports 100,000 messages into a running site, while someone reads and posts there.

python tests/bench/importing.py [MESSAGES]
"""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.command import PBP, call, environment, line_with, running
from support.exports import channel, mail, message, proxied, user
from support.site import DUEL
from support.smtp import free_port

from pbp.demo import make_demo
from pbp.rules.setup.fight_file import read_fight_file
from pbp.settings import Settings
from pbp.store.database import close_database, connected, open_database
from pbp.store.migrating import migrate

WORDS = ["the", "tide", "lantern", "she", "turns", "waits", "under", "quay", "blade", "and", "of"]
ROLES = [{"id": "5", "name": "Player", "color": "#3498DB", "position": 2}]
SPEAKERS = [
    *(user(f"Player {n}", 100 + n, roles=ROLES) for n in range(5)),
    *(proxied(f"Hero {n}") for n in range(6)),
]


def prose(dice):
    """Every message has mark-up, since plain text costs less."""
    some = [" ".join(dice.choices(WORDS, k=dice.randint(3, 20))) for _ in range(3)]
    return f'*{some[0]}.* "{some[1]}," **{some[2]}**.' + " ||Really.||" * (dice.random() < 0.05)


def write_discord(file, count, dice):
    """No speaker speaks twice running, so each message is a post."""
    start, end = channel([]).split(b'"messages": []')
    file.write(start + b'"messages": [')
    for n in range(count):
        said = message(n, SPEAKERS[n % len(SPEAKERS)], prose(dice), minutes=n * 5)
        file.write(b"," * bool(n) + json.dumps(said, indent=2).encode())
    file.write(b"]" + end)


def write_mbox(file, count, dice):
    """Threads of 100 mails, each of which quotes the one before."""
    last = ""
    for n in range(1, count + 1):
        words, is_reply = prose(dice), n % 100 != 1
        quote = f"\n\nOn Mon, 1 Mar 2021 at 19:00, P <p@example.test> wrote:\n> {last}" * is_reply
        subject = f"{'Re: ' * is_reply}[game] Scene {(n - 1) // 100}"
        sender = f"Player {n % 6} <p{n % 6}@example.test>"
        file.write(mail(n, sender, subject, words + quote, answers=(n - 1) * is_reply))
        last = words


def measure(path, folder, url, gm):
    started, waits = time.perf_counter(), []
    command = [*PBP, "import", "1", str(path)]
    with subprocess.Popen(command, env=environment(PBP_DATA_DIR=folder)) as process:
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            asked = time.perf_counter()
            call(f"{url}/api/v1/threads/1/posts", gm, {"text": f"Post {len(waits)} of {started}."})
            waits.append((time.perf_counter() - asked) * 1000)
            time.sleep(0.2)
    _, status, usage = ended
    assert status == 0
    print(
        f"{path.name}, {path.stat().st_size / 1e6:.0f} MB: {time.perf_counter() - started:.0f} s, "
        f"{usage.ru_utime + usage.ru_stime:.0f} s of CPU, {usage.ru_maxrss / 1024:.0f} MB. "
        f"{len(waits)} posts meanwhile: median {median(waits):.0f} ms, slowest {max(waits):.0f} ms."
    )


def main(count=100_000):
    with TemporaryDirectory() as folder:
        port = free_port()
        url = f"http://127.0.0.1:{port}"
        open_database(Settings(Path(folder)))
        with connected():
            migrate()
            people = make_demo(read_fight_file(DUEL.encode()).setup, url)["people"]
        close_database()
        gm = next(iter(people.values()))
        with running("serve", "--port", port, PBP_DATA_DIR=folder) as server:
            line_with(url, server)
            for name, write in (("discord.json", write_discord), ("list.mbox", write_mbox)):
                with (path := Path(folder) / name).open("wb") as file:
                    write(file, count, random.Random(1))
                measure(path, folder, url, gm)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
