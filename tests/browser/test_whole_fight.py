"""Five friends in five timezones go from an empty site to a verified roll log."""

import re

import pytest
from playwright.sync_api import expect
from support.command import line_with, run, running
from support.composer import press_post, tap
from support.smtp import eventually, link_in, text_of

pytestmark = pytest.mark.browser

FRIENDS = {
    "Ana": "America/Sao_Paulo",
    "Ben": "Asia/Tokyo",
    "Chi": "Africa/Lagos",
    "Dev": "Australia/Adelaide",
}
PCS = {"Ana": "Mira", "Ben": "Old Tomas", "Chi": "Kiko", "Dev": "Zoë"}


def address(name):
    return f"{name.lower()}@example.test"


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def post(page, text):
    page.locator("#text").fill(text)
    press_post(page)


def start_a_game(gm, first_link, look):
    gm.goto(first_link)
    look(gm, "first-run")
    gm.get_by_label("Your name").fill("Gale")
    gm.get_by_label("Email").fill(address("Gale"))
    gm.get_by_label("A password").fill("a long password")
    press(gm, "Create my account")
    look(gm, "home-empty")
    gm.get_by_role("link", name="Start a game").click()
    look(gm, "new-game")
    gm.get_by_label("Title").fill("The Patient Heron")
    press(gm, "Start the game")
    look(gm, "game-empty")
    gm.get_by_role("link", name="Invite your friends").click()
    gm.get_by_label("Who").fill("\n".join(f"{name} {address(name)}" for name in FRIENDS))
    press(gm, "Invite")
    look(gm, "people")


def stay_up_all_night(page):
    """Whenever this runs, it is night for one of them."""
    page.locator(".top nav a").last.click()
    for label in ("From", "Until"):
        page.get_by_label(label, exact=True).fill("")
    press(page, "Save quiet hours")
    page.goto(page.url.partition("/account")[0] + "/games/1")


def set_up_the_fight(gm, look):
    gm.get_by_role("link", name="Set up a fight").click()
    look(gm, "presets")
    gm.get_by_role("link", name="A set piece").click()
    gm.get_by_label("Title").fill("The falling airship")
    for side in gm.get_by_text("Name and stakes").all():
        side.click()
    gm.locator("[name=s0-stakes]").fill("They lose the ship.")
    for row, name in enumerate(PCS.values()):
        gm.locator(f"[name=s0f{row}-name]").fill(name)
    gm.get_by_text("Sheet", exact=True).first.click()
    gm.locator("[name=s0f0-advantages]").fill("A short sword\nTumbling")
    gm.locator("[name=s0f0-weaknesses]").fill("Proud")
    gm.locator("[name=s1-name]").fill("Pirates")
    gm.locator("[name=s1f0-name]").fill("Captain Sable")
    gm.get_by_text("How it is fought").click()
    gm.get_by_label("Who starts in control").select_option("1")
    gm.get_by_text("The meter, and more").click()
    gm.get_by_label("Tracks").check()
    gm.get_by_label("The first side wins at").fill("-2")
    gm.get_by_label("The second side wins at").fill("2")
    gm.get_by_label("Anchor").fill("The airship falls")
    gm.get_by_text("Beats, and how many Turns").click()
    gm.get_by_label("After Turn 1").fill("It clips the temple roof.")
    expect(gm.locator("#report")).to_contain_text("It lasts 2.5 gambles on average")
    look(gm, "setup")
    press(gm, "Save, and begin later")
    look(gm, "fight-in-setup")
    post(gm, "The engines cough, and stop.\n\n/begin\n/fact I alone am tied to the mast.")


def take_turn(page):
    owed = page.locator("a.note.yours").inner_text()
    if "gamble" in owed:
        page.locator(".is-owed .pick", has_text="Gamble").first.click()
        page.locator("#moves textarea:visible").first.fill("I swing across on a *cut line*")
        tap(page, "The place helps")
        press_post(page)
        expect(page.locator(".gamble").last).to_contain_text("Needed 6 or less")
    elif "say why" in owed:
        post(page, "/fact The deck tilts my way.")
    elif "world" in owed:
        post(page, "/world The market square fills the view.")
    else:
        post(page, "/act I lash the tiller, and count [[1d6]] rooftops.")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_five_friends_play_a_duel_under_a_wheel(tmp_path, smtp, browser_of, look):
    with running("serve", "--port", 0, PBP_DATA_DIR=tmp_path, PBP_SMTP_URL=smtp.url) as server:
        gm = browser_of("Europe/Berlin")
        start_a_game(gm, line_with("admin", server).split()[-1], look)
        pages = {name: browser_of(zone) for name, zone in FRIENDS.items()}
        for name, page in pages.items():
            page.goto(link_in(smtp.wait_for(address(name), "invites you")))
            press(page, "Join the game")
            stay_up_all_night(page)
        stay_up_all_night(gm)
        set_up_the_fight(gm, look)

        notice = smtp.wait_for(address("Ben"), "a gamble from you")
        assert "I alone am tied to the mast." in text_of(notice)
        assert re.search(r"Your deadline: .* JST", text_of(notice))
        assert "temple roof" not in notice.as_string()
        ben, thread_url = pages["Ben"], link_in(notice).removesuffix("/unread")
        gm.goto(thread_url.replace("/threads/1", "/desk"))
        look(gm, "desk")
        ben.get_by_role("link", name="pbp").click()
        look(ben, "home")
        ben.get_by_role("link", name="waiting for a gamble").click()
        look(ben, "fight-your-move")
        post(ben, "My best line.\n\n/gambel I jump")
        expect(ben.get_by_role("alert")).to_contain_text("Did you mean /gamble?")
        expect(ben.locator("#text")).to_have_value("My best line.\n\n/gambel I jump")
        look(ben, "fight-refused")
        ben.locator("#text").clear()
        with ben.expect_response("**/draft/typed"):
            ben.get_by_role("button", name="Preview").click()

        # Everyone else acts first, so the Wheel turns whatever the dice do.
        for name in ("Ana", "Chi", "Dev"):
            pages[name].goto(thread_url)
            post(pages[name], "/assist I take the strain on the rope.")
        everyone = [ben, *(pages[name] for name in ("Ana", "Chi", "Dev")), gm]
        for page in everyone * 4:
            page.goto(thread_url)
            while page.locator("a.note.yours").count():
                take_turn(page)
            if page.locator(".told-result").count():
                break
        expect(page.locator(".told-result")).to_contain_text("Victory for")
        expect(page.get_by_text("It clips the temple roof.")).to_be_visible()
        look(page, "fight-over")
        eventually(lambda: sum("is over" in text_of(each) for each in smtp.messages) == 4)

        ben.goto(thread_url)
        ben.get_by_role("link", name="Roll log").click()
        look(ben, "rolls")
        with ben.expect_download() as download:
            ben.get_by_role("link", name="Download the log").click()
        download.value.save_as(tmp_path / "rolls.json")
        for name, path in {
            "game": "/games/1",
            "account": "/account",
            "lost": "/nowhere",
            "help": "/help/playing",
        }.items():
            ben.goto(thread_url.replace("/threads/1", path))
            look(ben, name)

    seals = {seal for each in smtp.messages for seal in re.findall("[0-9a-f]{64}", text_of(each))}
    assert len(seals) > 1
    checked = run("verify", tmp_path / "rolls.json", *(f"--seal={seal}" for seal in seals))
    assert checked.returncode == 0, checked.stdout
