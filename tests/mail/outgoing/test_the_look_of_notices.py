"""How a notice opens, and its pictures."""

import re
from io import BytesIO

from bs4 import BeautifulSoup
from PIL import Image
from support.pictures import saved
from support.replying import reply_to
from support.site import DUEL, WHEEL
from support.smtp import pictures_in, text_of

from pbp.characters.colours import HUES, hue_of
from pbp.games.banners import SKIES


def page_of(notice):
    return BeautifulSoup(notice.get_body(("html",)).get_content(), "html.parser")


def uploaded(person, colour):
    picture = saved(Image.new("RGB", (300, 200), colour), "PNG")
    headers = {"Authorization": f"Bearer {person.token}", "Content-Type": "image/png"}
    return person.client.post("/api/v1/games/1/images", data=picture, headers=headers).json


def photos_in(notice):
    """The strongest of red, green and blue in each JPEG."""
    opened = (Image.open(BytesIO(each.get_content())) for each in pictures_in(notice))
    pixels = [each.getpixel((0, 0)) for each in opened if each.format == "JPEG"]
    return ["RGB"[pixel.index(max(pixel))] for pixel in pixels]


def test_it_opens_with_what_happened_and_what_is_asked_and_then_reply(site):
    _, mira, ruel = site.fight(DUEL)
    mira.post("She circles.\n/fact I am **faster**.\n\n/then I PLANTED a net.")
    (notice,) = ruel.mail()
    opening = "Mira: “I am faster.” It is your move: we need a gamble from you."
    assert text_of(notice).startswith(f"{opening}\n")
    assert list(page_of(notice).body.stripped_strings)[:2] == [opening, "Reply"]


def test_the_opening_holds_no_secret_even_of_its_reader(site):
    gm, mira, ruel = site.fight(DUEL)
    mira.post("/fact I am ||PLANTED|| faster.\n\n/then I PLANTED a net.")
    ruel.post("/blind 1d6 PLANTED")
    gm.post("/whisper Mira\nPLANTED")
    gm.post("/ask Mira")
    notices = [*gm.mail(), *mira.mail(), *ruel.mail()]
    assert any("PLANTED" in text_of(each) for each in notices)
    assert not any("PLANTED" in text_of(each).partition("\n")[0] for each in notices)


def test_status_brings_the_rules_and_the_moves_that_a_notice_leaves_out(site, deliver):
    gm, mira, _ = site.fight(DUEL)
    gm.post("/set Mira: HP = 12/20\n/condition Mira: Queasy\n/xp Mira: +2")
    deliver(reply_to(mira.mail()[0], "/status"))
    answer = text_of(mira.mail()[0])
    sheet = answer.partition("Your sheet")[2]
    assert all(each in sheet for each in ("HP = 12/20", "Conditions: Queasy", "XP to spend: 2"))
    assert all(words in answer for words in ("The rules in brief", "“/concede”", "Your sheet"))


def test_the_boards_picture_follows_the_meter_and_shows_no_secret(site):
    gm, mira, ruel = site.fight(DUEL)
    gm.api("/games/1/mail", {"mail": "all"}, "PUT")
    gm.mail()
    boards = []
    for person, text in (
        (mira, "/fact I am faster."),
        (mira, "/then I laugh."),
        (gm, "/correct meter 1"),
    ):
        person.post(text)
        ruel.post("He waits.")
        (board,) = pictures_in(gm.mail()[-1])
        assert board.get_content_type() == "image/png"
        boards.append(board.get_content())
    assert boards[0] == boards[1] != boards[2]


def test_a_character_has_their_portrait_and_their_colour_in_both_themes(site):
    _, mira, ruel = site.fight(DUEL)
    headers = {"Authorization": f"Bearer {mira.token}", "Content-Type": "image/png"}
    face = saved(Image.new("RGB", (300, 300), "red"), "PNG")
    mira.client.put("/api/v1/games/1/characters/1/portrait", data=face, headers=headers)
    mira.post("/fact I am faster.")
    (notice,) = ruel.mail()
    page, hue = page_of(notice), HUES[hue_of(1)]
    shown = {each["src"] for each in page("img")}
    assert shown == {f"cid:{each['Content-ID'][1:-1]}" for each in pictures_in(notice)}
    assert photos_in(notice) == ["R"]
    assert hue.light in page.select(".name")[-1]["style"]
    assert f".hue-{hue_of(1)} .name {{ color: {hue.dark} !important }}" in page.style.string


def test_a_posts_images_go_to_those_who_may_see_them(site):
    gm, mira, ruel = site.fight(DUEL)
    red, green, blue = (
        f"![A map]({next(iter(uploaded(mira, colour).values()))})"
        for colour in ("red", "green", "blue")
    )
    mira.post(f"/whisper GM\n{green}")
    mira.post(f"{red} ||{blue}||\n\n/fact I am faster.\n\n/then {green}")
    assert [photos_in(each) for each in ruel.mail()] == [["R"]]
    assert ["G"] in [photos_in(each) for each in gm.mail()]


def test_a_games_banner_is_small_and_goes_when_it_is_removed(site):
    gm, mira, ruel = site.fight(DUEL)
    headers = {"Authorization": f"Bearer {gm.token}", "Content-Type": "image/png"}
    wide = saved(Image.new("RGB", (1600, 900), "green"), "PNG")
    gm.client.put("/api/v1/games/1/banner", data=wide, headers=headers)
    (notice,) = mira.mail()
    assert photos_in(notice) == ["G"]
    assert page_of(notice).select(".banner img")
    assert len(notice.as_bytes()) < 25_000
    gm.api("/games/1/banner", method="DELETE")
    mira.post("/fact I am faster.")
    (notice,) = ruel.mail()
    assert photos_in(notice) == []
    assert SKIES[1].dusk in page_of(notice).select_one(".sky")["style"]


def test_mail_has_the_skies_of_the_pages(site):
    styles = site.stranger().client.get("/static/pbp.css").text
    found = re.findall(r"--sky: (#\w+); --dusk: (#\w+); --land: (#\w+)", styles)
    assert found == list(SKIES)


def test_the_grids_picture_follows_the_tokens(site):
    placed = WHEEL.replace('"Mira"', '"Mira"\nat = "A1"').replace('"Kiko"', '"Kiko"\nat = "B2"')
    gm, mira, *_ = site.fight(placed.replace("[wheel]", "[wheel]\ngrid = {size = [4, 3]}"))
    gm.api("/games/1/mail", {"mail": "all"}, "PUT")
    grids = []
    for text in ("She waits.", "She waits on.", "/move C3"):
        mira.post(text)
        notice = gm.mail()[-1]
        name = page_of(notice).select_one("img.grid")["src"].removeprefix("cid:")
        grids += [e.get_content() for e in pictures_in(notice) if name in e["Content-ID"]]
    assert grids[0] == grids[1] != grids[2]
