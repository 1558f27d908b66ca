"""On a phone, a stranger joins a public game and then looks after their account."""

import re

import pytest
from support.command import line_with, running
from support.smtp import link_in

pytestmark = pytest.mark.browser

PASSWORD = "a long password"


@pytest.mark.parametrize("has_mail", [True, False])
def test_a_stranger_asks_joins_and_changes_their_password(
    tmp_path, smtp, browser_of, look, has_mail
):
    settings = {"PBP_DATA_DIR": tmp_path, "PBP_SMTP_URL": smtp.url if has_mail else ""}
    kind = "mail" if has_mail else "no-mail"
    with running("serve", "--port", 0, "--workers", 1, **settings) as server:
        first_link = re.search(r"http\S+", line_with("create the admin", server))[0]
        url = first_link.partition("/links/")[0]
        gale, sol = browser_of(base_url=url), browser_of(base_url=url)
        gale.goto(first_link)
        send(gale, "Create my account", name="Gale", email="gale@example.test", password=PASSWORD)
        gale.goto("/games/new")
        gale.fill("[name=title]", "The coast road")
        gale.click("button.main")
        gale.goto("/games/1/settings")
        gale.check("[name=public]")
        send(gale, "Save")

        sol.goto("/games/1")
        sol.get_by_text("Join this game").click()
        look(sol, f"{kind}-asking")
        send(sol, "Ask to join", name="Sol", email="sol@example.test", message="May I?")
        gale.goto("/")
        look(gale, f"{kind}-asked")
        gale.get_by_text("asked to join").click()
        look(gale, f"{kind}-deciding")
        send(gale, "Let them play")
        if has_mail:
            sol.goto(link_in(smtp.wait_for("sol@example.test", "invites you")))
        else:
            sol.reload()
            send(sol, "Take your seat")
        send(sol, "Join the game", password=PASSWORD)
        assert sol.url == f"{url}/games/1"

        gale.goto("/account")
        if has_mail:
            add = gale.locator("form[action='/account/addresses']")
            send(add, "Add the address", address="work@example.test", present_password=PASSWORD)
            gale.goto(link_in(smtp.wait_for("work@example.test", "add this address")))
            send(gale, "Add work@example.test")
        look(gale, f"{kind}-account")
        change = gale.locator("form[action='/account/password']")
        send(change, "Set password", present_password=PASSWORD, password="another password")
        assert "password is set" in gale.locator(".note[role=status]").inner_text()
        gale.goto("/admin")
        send(gale, "Run every check")
        gale.get_by_text("sound and up to date").wait_for()
        look(gale, f"{kind}-admin")


def send(form, button, **fields):
    for name, value in fields.items():
        form.locator(f"[name={name}]").fill(value)
    form.get_by_role("button", name=button).click()
