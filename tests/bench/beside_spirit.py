"""pbp and the Spirit forum side by side: python tests/bench/beside_spirit.py FOLDER

FOLDER is where Spirit is installed, the first time. Needs wrk and ../shared/peer-forum.
"""

import json
import os
import re
import signal
import subprocess
import sys
from http.cookiejar import CookieJar
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, build_opener

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.command import call, running
from support.site import DUEL
from support.smtp import free_port

PEER = Path(__file__).parents[3] / "shared/peer-forum"
LINE = "The rider waits under the broken gate and watches the northern road. "
POST = f"{LINE * 3}**She draws.**\n\n> {LINE}\n\n{LINE * 3}*Rain again.*\n\n- a lantern\n- a shield"


def rate(url, cookie, **settings):
    named = [f"{name}={value}" for name, value in settings.items()]
    command = ["wrk", "-t1", "-c8", "-d5s", "-s", PEER / "load.lua", url, "--", f"COOKIE={cookie}"]
    printed = subprocess.run([*command, *named], capture_output=True, text=True, check=True).stdout
    return float(re.search(r"^OK .*good_per_s=([\d.]+)", printed, re.M)[1])


def spirit(folder):
    started = subprocess.run(
        [PEER / "spirit.sh", folder, str(free_port())], stdout=subprocess.PIPE, check=True
    )
    forum = json.loads(started.stdout)
    form = dict(forum["reply_form"])
    field, cookie = form.pop("text_field"), forum["cookie"]
    try:
        pages = [rate(forum[name], cookie) for name in ("thread_url", "index_url")]
        return [*pages, rate(forum["reply_url"], cookie, FORM=urlencode(form), TEXT_FIELD=field)]
    finally:
        os.kill(forum["pid"], signal.SIGTERM)


def pbp(folder):
    """The demo makes the fight. It is then served as a real site, without the demo's switcher."""
    (folder / "fight.toml").write_text(DUEL)
    port, cookies = free_port(), CookieJar()
    browser = build_opener(HTTPCookieProcessor(cookies))
    with running(
        "demo", folder / "fight.toml", "--port", port, "--json", PBP_DATA_DIR=folder
    ) as demo:
        made = json.loads(demo.stdout.readline())
        url, mira = made["url"], made["people"]["Mira"]
        for number in range(999):
            call(f"{url}/api/v1/threads/1/posts", mira, {"text": f"{number}: {POST}"})
        token = re.search(r'csrf_token" value="(\w+)', browser.open(mira["login"]).read().decode())[
            1
        ]
    cookie = "; ".join(f"{each.name}={each.value}" for each in cookies)
    with running("serve", "--port", port, "--workers", 2, PBP_DATA_DIR=folder) as server:
        server.stdout.readline()
        rate(f"{url}/threads/1", cookie)  # Until both workers have started and warmed up.
        pages = [rate(url + path, cookie) for path in ("/threads/1?from=476", "/")]
        form = urlencode({"csrf_token": token, "seen": 1000})
        return [*pages, rate(f"{url}/threads/1/posts", cookie, FORM=form, TEXT_FIELD="text")]


if __name__ == "__main__":
    if not PEER.is_dir():
        sys.exit("Skipped: the peer forum is not beside this checkout.")
    with TemporaryDirectory() as scratch:
        rates = zip(
            ("thread page", "home page", "post"),
            pbp(Path(scratch)),
            spirit(sys.argv[1]),
            strict=True,
        )
    print(f"{'a second':12} {'pbp':>6} {'Spirit':>7} {'times':>6}")
    for name, ours, theirs in rates:
        print(f"{name:12} {ours:6.0f} {theirs:7.1f} {ours / theirs:6.1f}")
