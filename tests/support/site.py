"""A site in this process, used through its pages and API as people would use it."""

import re
import sqlite3
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from io import BytesIO
from urllib.parse import urlsplit
from zipfile import ZipFile

from bs4 import BeautifulSoup

from pbp import worker
from pbp.accounts import accounts, keys
from pbp.demo import make_demo
from pbp.rules.setup.fight_file import read_fight_file
from pbp.settings import Settings
from pbp.store.database import close_database, connected, db, open_database
from pbp.store.migrating import migrate
from pbp.web.app import create_app
from support.smtp import link_in

DUEL = """
title = "The salt quay"
[duel]
[[fighter]]
name = "Mira"
[[fighter]]
name = "Ruel"
"""
NPC_DUEL = DUEL.replace(
    'name = "Ruel"',
    'name = "Ruel"\nnpc = true\nadvantages = ["A spear"]\nweaknesses = ["A bad knee"]',
)

WHEEL = """
title = "The runaway carriage"
[wheel]
segments = 4
anchor = "The cliff nears"
beats = ["A wheel splinters.", "The fence gives way.", "The horses bolt."]
[[fighter]]
name = "Mira"
[[fighter]]
name = "Kiko"
[[fighter]]
name = "Bayani"
"""


def readable(response):
    """A response as text, with a zip file or an EPUB unpacked."""
    if not response.mimetype.endswith("zip"):
        return response.data.decode(errors="replace")
    with ZipFile(BytesIO(response.data)) as archive:
        return "\n".join(archive.read(name).decode(errors="replace") for name in archive.namelist())


def allow_private(site, is_allowed=True):
    site.settings = site.app.config["PBP"] = replace(site.settings, private_webhooks=is_allowed)


class Page:
    def __init__(self, visitor, response):
        self.visitor = visitor
        self.status = response.status_code
        self.path = response.request.path
        self.source = readable(response)
        self.soup = BeautifulSoup(self.source, "html.parser")
        self.text = " ".join(self.soup.get_text(" ").split())

    def form(self, having):
        """What a browser would send from the form with this field or button, and to where."""
        control = self.soup.find(attrs={"name": having}) or next(
            each for each in self.soup("button") if each.text.strip() == having
        )
        form = (
            self.soup.find(id=control["form"])
            if control.get("form")
            else control.find_parent("form")
        )
        values = {}
        for each in form.select("input[name], textarea[name], select[name]"):
            if each.name == "textarea":
                values[each["name"]] = each.text.removeprefix("\n")
            elif each.name == "select":
                values[each["name"]] = (each.find(selected=True) or each.option)["value"]
            elif each.get("type") not in ("checkbox", "radio") or each.has_attr("checked"):
                values[each["name"]] = each.get(
                    "value", "on" if each.get("type") == "checkbox" else ""
                )
        if control.name == "button" and control.get("name"):
            values[control["name"]] = control["value"]
        return (control.get("formaction") or form.get("action") or self.path).partition("#")[
            0
        ], values

    def submit(self, having, values=(), **more):
        """A value of None unticks a box."""
        action, sent = self.form(having)
        sent = {
            name: value
            for name, value in {**sent, **dict(values), **more}.items()
            if value is not None
        }
        return self.visitor.send(action, sent)

    @property
    def problem(self):
        alert = self.soup.find(role="alert")
        return alert.text if alert else None


class Visitor:
    def __init__(self, site, email=None, token=None):
        self.site, self.email, self.token = site, email, token
        self.client = site.app.test_client()

    def get(self, path):
        return Page(
            self,
            self.client.get(path.removeprefix(self.site.settings.base_url), follow_redirects=True),
        )

    def send(self, path, values, origin="http://localhost"):
        return Page(
            self,
            self.client.post(path, data=values, headers={"Origin": origin}, follow_redirects=True),
        )

    def write(self, text, thread=1, **more):
        return self.get(f"/threads/{thread}").submit("text", text=text, **more)

    def api(self, path, body=None, method=None, **headers):
        headers = {"Authorization": f"Bearer {self.token}"} | headers
        method = method or ("GET" if body is None else "POST")
        return self.client.open(f"/api/v1{path}", method=method, json=body, headers=headers)

    def post(self, text, thread=1, **more):
        answer = self.api(f"/threads/{thread}/posts", {"text": text, **more})
        assert answer.status_code == 201, answer.text
        return answer.json

    def fight(self, thread=1):
        return self.api(f"/threads/{thread}").json["fight"]

    def posts(self, thread=1):
        return self.api(f"/threads/{thread}/posts").json["posts"]

    def draws(self, thread=1):
        return self.api(f"/threads/{thread}/rolls").json["draws"]

    def mail(self):
        """What has been sent to this person since they last looked."""
        self.site.tick()
        mine = self.site.smtp.to(self.email)
        self.site.smtp.messages = [m for m in self.site.smtp.messages if m["To"] != self.email]
        return mine

    def sign_in_by_link(self):
        self.get("/sign-in").submit("Email me a link", email=self.email)
        return self.get(link_in(self.mail()[0])).submit("csrf_token")

    def make_token(self):
        self.token = self.get("/account").submit("label").soup.select_one("[readonly]")["value"]


_apps = {}
_migrated = sqlite3.connect(":memory:", check_same_thread=False)


def _app_for(settings):
    """Compiling an app's routes and templates takes longer than most tests, so they are shared."""
    if settings.demo not in _apps:
        _apps[settings.demo] = create_app(settings)
    app = copy(_apps[settings.demo])
    app.config = copy(app.config)
    app.config["PBP"] = settings
    return app


def _migrate_sqlite():
    """The migrations run once in a process, and later databases are copies of their result."""
    if _migrated.execute("SELECT 1 FROM sqlite_master").fetchone():
        _migrated.backup(db.connection())
    else:
        migrate()
        db.connection().backup(_migrated)


class Site:
    def __init__(self, settings, smtp):
        self.settings, self.smtp = settings, smtp
        self.app = _app_for(settings)
        self.app.testing = True

    def tick(self):
        worker.tick(self.settings)

    def stranger(self, email=None):
        return Visitor(self, email)

    def fight(self, toml):
        """The GM and then each PC of a fight that has begun, just signed in by a link."""
        with connected():
            demo = make_demo(read_fight_file(toml.encode()).setup, self.settings.base_url)
            people = [
                Visitor(self, each["email"], each["token"]) for each in demo["people"].values()
            ]
            for person in people:
                secret = keys.open_session(accounts.account_at(person.email), "browser")
                keys.note_proof(secret)
                person.client.set_cookie("pbp", secret)
        return people

    def guest(self, gm, name, role="player", game=1):
        """Someone who joined by a link that the GM passed on, while the site sent no mail."""
        page = gm.get(f"/games/{game}/people").submit("people", people=name, role=role)
        guest = Visitor(self, re.sub(r"\W", "", name.lower()) + "@example.test")
        link = urlsplit(page.soup.select_one("[readonly]")["value"]).path
        self.app.config["PBP"] = replace(self.settings, smtp_url="")
        guest.get(link).submit("email", email=guest.email, password="a long password")
        self.app.config["PBP"] = self.settings
        guest.make_token()
        return guest


@contextmanager
def new_site(folder, smtp, database_url="", reply_address=""):
    settings = Settings(
        folder, database_url, "http://localhost", smtp.url, reply_address=reply_address
    )
    open_database(settings)
    with connected():
        (migrate if database_url else _migrate_sqlite)()
    try:
        yield Site(settings, smtp)
    finally:
        close_database()
