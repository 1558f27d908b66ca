"""A running `pbp serve` on a large site: one post's notice, and every deadline at once."""

import time
from dataclasses import replace
from statistics import median

from measuring import smtp_sink
from support.growing import POST, POSTS
from support.servers import Server
from support.smtp import eventually

from pbp.common import clock
from pbp.store.database import connected
from pbp.store.locks import writing
from pbp.store.tables.accounts import Account
from pbp.store.tables.bookmarks import Bookmark
from pbp.store.tables.schedule import Notice, Wait


def show(site, gm, mira):
    with connected(), writing():
        night = (clock.now() // 60 + 6 * 60) % 1440  # Everyone sleeps, but not during the run.
        Account.update(quiet_from=night, quiet_until=(night + 600) % 1440).execute()
        Bookmark.update(told=POSTS - 3).execute()  # So that each mail brings three posts.
    with (
        smtp_sink() as smtp,
        Server(replace(site.settings, base_url="", smtp_url=smtp.url)) as server,
    ):
        person = {"token": gm.token}
        server.ready().ask(person)
        time.sleep(3)
        waits = [notice(server, {"token": mira.token}, smtp, n) for n in range(10)]
        print(f"  a notice reaches SMTP in {median(waits):.2f} s, and at worst {max(waits):.2f}")
        deadlines(server, person, smtp)


def notice(server, person, smtp, number):
    time.sleep(0.13 * number)  # So that the posts fall all round the worker's tick.
    before, started = smtp.received.value, time.perf_counter()
    server.post(person, POST)
    eventually(lambda: smtp.received.value > before)
    return time.perf_counter() - started


def deadlines(server, person, smtp):
    with connected():
        began, mails = clock.now() - 48 * 3600 - 60, smtp.received.value
        with writing():
            due = Wait.update(started_at=began, since=began, wake_at=began, word="mail").execute()
        started, answers = time.perf_counter(), []

        def visit_until(none_left):
            while none_left.exists():
                for ask in (lambda: server.ask(person), lambda: server.post(person, POST)):
                    asked = time.perf_counter()
                    assert ask()[0] in (200, 201)
                    answers.append((time.perf_counter() - asked) * 1000)
                time.sleep(0.2)
            return time.perf_counter() - started

        fired = visit_until(Wait.select().where(Wait.wake_at <= began))
        early = smtp.received.value
        # At night, some from before the run are being held until the morning.
        # The posts that are made meanwhile keep bringing notices of their own.
        of_deadlines = Notice.kind.not_in(["post", "backlog"])
        leaving = Notice.select().where(of_deadlines, Notice.due_at > 0, ~Notice.is_held)
        sent = visit_until(leaving)
    rate = (smtp.received.value - early) / (sent - fired)
    print(f"  {due:,} deadlines fired in {fired:.0f} s")
    print(
        f"  {smtp.received.value - mails:,} mails had left in {sent:.0f} s, at {rate:.0f} a second"
    )
    for name, times in (("pages", answers[::2]), ("posts", answers[1::2])):
        print(f"  {name} meanwhile took {median(times):.1f} ms, and at worst {max(times):.0f}")
