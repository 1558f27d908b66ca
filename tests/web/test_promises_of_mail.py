"""No page promises mail to someone whom it would not reach. New pages are found automatically."""

import re
from dataclasses import replace

import pytest
from support.replying import REPLY_ADDRESS
from support.site import Page
from support.tour import public_tour, taken_back

from pbp.accounts import addresses
from pbp.store.database import connected

OF_MAIL = re.compile(
    r"\b(e?mail(ed)? (you|me|when)|e?mailed|get an email|by e?mail|(your|their) (e?mail|inbox)"
    r"|on its way|remind\w*|nudge|notices|digest|(is|are|be) told|tells the|(is|be) sent)\b",
    re.I,
)
# Sentences that use those words to deny mail, or for something else.
NO_PROMISE = re.compile(
    r"sends no mail|no (more )?(notices|reminders)|Nobody is told|their mail (is off|bounces)"
    r"|your email address|Your (replies by )?email( · pbp)?$|Your mail from this game"
    r"|^A daily digest$|any of these|^lateness ",
    re.I,
)
# These do reach someone who has only turned a game's notices off.
WHATEVER_THEY_CHOSE = re.compile(
    r"link|invitation|told here|tells the GM|GM’s answer"
    r"|^Notices (go to your main|and reminders wait)",
    re.I,
)
FOR_THE_HOST = ("site.manual", "admin.")


@pytest.fixture
def reply_address():
    return REPLY_ADDRESS


@pytest.fixture
def tour(site):
    made = public_tour(site)
    made.remove_webhook()
    return made


def pages(tour, people):
    """Every page as each of them sees it, and the page that each form leads to."""
    for rule in tour.site.app.url_map.iter_rules():
        if "GET" in rule.methods and not rule.endpoint.startswith(("api.", *FOR_THE_HOST)):
            for person in people:
                answer = person.client.get(tour.path(rule), follow_redirects=True)
                if answer.mimetype == "text/html":
                    yield Page(person, answer)
                answer.close()
    for endpoint, _, path in tour.writes():
        if not endpoint.startswith(("api.", *FOR_THE_HOST)):
            person, browser = tour.person_for(endpoint), tour.site.app.test_client()
            browser.set_cookie("pbp", person.client.get_cookie("pbp").value)
            with taken_back():
                body = tour.body(path, endpoint, tour.token(person))
                yield Page(person, browser.post(path, **body, follow_redirects=True))


def promises(tour, people):
    return {
        sentence: page.path
        for page in pages(tour, people)
        for text in page.soup.stripped_strings
        for sentence in re.split(r"(?<=\.) ", " ".join(text.split()))
        if OF_MAIL.search(sentence) and not NO_PROMISE.search(sentence)
    }


def test_with_mail_the_walk_finds_promises(tour):
    assert "You will get an email when it is your move." in promises(tour, [tour.outsider])


def test_a_site_with_no_mail_promises_none(site, tour):
    site.app.config["PBP"] = replace(site.settings, smtp_url="")
    assert promises(tour, [tour.gm, tour.mira, tour.outsider, site.stranger()]) == {}


@pytest.mark.parametrize("how", ["unsubscribed", "stopped"])
def test_nobody_is_promised_notices_that_are_off(tour, how):
    people = [tour.gm, tour.mira, tour.outsider]
    for person in people:
        for game in person.api("/me").json["games"] if how == "unsubscribed" else ():
            person.api(f"/games/{game['id']}/mail", {"mail": "none"}, "PUT")
        if how == "stopped":
            with connected():
                addresses.note_bounce(person.email, "550 no such user", is_permanent=True)
    found = promises(tour, people)
    assert {each: at for each, at in found.items() if not WHATEVER_THEY_CHOSE.search(each)} == {}
