"""Threads for some players only."""

import pytest
from support.looking import addresses, all_seen_by
from support.replying import REPLY_ADDRESS, reply_to
from support.site import DUEL, NPC_DUEL, WHEEL, allow_private
from support.smtp import text_of

from pbp.mail.incoming.receiving import receive
from pbp.store.database import connected

MIRA, KIKO = 2, 3


@pytest.fixture
def reply_address():
    return REPLY_ADDRESS


def start(person, members, text="PLANTED"):
    body = {"title": "PLANTED", "text": text, "members": members}
    answer = person.api("/games/1/threads", body)
    assert answer.status_code == 201, answer.text
    return answer.json["id"]


def set_members(gm, members, thread=2):
    return gm.api(f"/threads/{thread}/members", {"members": members}, "PUT")


def seen_of_thread_2(person):
    more = [path.replace("/threads/1", "/threads/2") for path in addresses(person.site, posts=(1,))]
    return all_seen_by(person, posts=(1,), more=[*more, "/deleted", "/search?q=planted"])


def refusal(person, text, thread=2):
    return person.api(f"/threads/{thread}/posts", {"text": text}).json["error"]


def test_ticking_a_name_is_enough_and_its_people_are_told(site):
    gm, mira, kiko, bayani = site.fight(WHEEL)
    kiko.mail()
    form = {"title": "The cellar", "text": "Down we go, @Bayani.", f"member-{KIKO}": "on"}
    page = mira.get("/games/1/threads/new").submit("title", form)
    assert "Only Mira, Kiko and the GMs see this thread." in page.text
    assert gm.api("/threads/2").json["members"] == [MIRA, KIKO]
    (notice,) = map(text_of, kiko.mail())
    assert "Mira has brought you into a private thread." in notice
    assert "Only Mira, Kiko and the GMs see this thread." in " ".join(notice.split())
    assert not any("cellar" in text_of(each) for each in bayani.mail())
    assert bayani.get("/threads/2").text == bayani.get("/threads/99").text


def test_a_refused_start_keeps_its_ticks_and_makes_nothing(site):
    gm, *_ = site.fight(WHEEL)
    form = {"title": "The cellar", "text": "/ask Bayani", f"member-{KIKO}": "on"}
    page = gm.get("/games/1/threads/new").submit("title", form)
    assert "Bayani cannot see this thread" in page.problem
    assert page.soup.select_one(f"details[open] [name=member-{KIKO}][checked]")
    stranger = gm.api("/games/1/threads", {"title": "x", "text": "x", "members": [99]})
    assert "Member 99 is not in this game" in stranger.text
    assert "The cellar" not in gm.get("/games/1").text
    page = gm.get("/games/1/threads/new").submit("title", form, text="Well?", ask="on")
    assert [each["member"] for each in gm.api(page.path).json["awaited"]] == [KIKO]


def test_an_outsider_and_an_onlooker_see_no_sign_of_it(site, mock):
    gm, mira, kiko, _ = site.fight(WHEEL)
    gm.get("/games/1/settings").submit("title", public="on")
    allow_private(site)
    gm.api("/games/1/webhooks", {"service": "json", "url": mock.url})
    kiko.api("/games/1/mail", {"mail": "all"}, "PUT")
    kiko.api("/threads/1/read", {"post": 9}, "PUT")
    pages = ("/", "/games/1")
    before = [kiko.get(path).text for path in pages]
    start(gm, [MIRA], "PLANTED @Kiko\n/ask Mira")
    assert [kiko.get(path).text for path in pages] == before
    assert "PLANTED" in mira.get("/").text
    assert "PLANTED" not in seen_of_thread_2(site.stranger())
    site.tick()
    assert mock.got == []


def test_someone_who_is_removed_loses_all_of_it(site):
    gm, mira, *_ = site.fight(WHEEL)
    start(gm, [MIRA, KIKO], "PLANTED\n/ask Mira")
    notice = next(each for each in mira.mail() if "PLANTED" in each["Subject"])
    mira.post("PLANTED too.", 2)
    mira.api("/threads/2/draft", {"text": "PLANTED"}, "PUT")
    gm.post("PLANTED @Mira\n/ask Mira", 2)
    assert set_members(gm, [KIKO]).status_code == 204
    assert gm.api("/threads/2").json["awaited"] == []
    gm.api("/threads/2/posts/2", method="DELETE")
    assert "PLANTED" not in seen_of_thread_2(mira)
    with connected():
        receive(reply_to(notice, "Let me in.").as_bytes(), site.settings, [])
    (answer,) = mira.mail()
    assert "no longer in that game or that thread" in text_of(answer)
    assert len(gm.posts(2)) == 3
    gm.api("/threads/2", method="DELETE")
    assert mira.api("/deleted").json["deleted"] == mira.mail() == []


def test_only_the_open_tick_opens_it_and_whispers_stay_hidden(site):
    gm, mira, kiko, _ = site.fight(WHEEL)
    start(gm, [MIRA])
    gm.post("/whisper Mira\nHushed.", 2)
    assert set_members(mira, None).status_code == 403
    gm.api("/threads/2", {"title": "Renamed"}, "PUT")
    old_tab = gm.get("/threads/2/members")
    assert "will be able to read everything in it" in old_tab.text
    gm.get("/threads/2/members").submit("Save", {f"member-{MIRA}": None})
    assert gm.api("/threads/2").json["members"] == []
    assert "changed while you were editing" in old_tab.submit("Save").problem
    gm.get("/threads/2/members").submit("Save", open="on")
    assert [post["text"] for post in kiko.posts(2)] == ["PLANTED"]
    assert kiko.get("/games/1").soup.select_one("a[href='/threads/2/unread'] mark").text == "New"


@pytest.mark.parametrize("line", ["/ask Kiko", "/whisper Mira, kiko\nPsst.", "/aside Kiko: Psst."])
def test_no_declaration_reaches_an_outsider(site, line):
    gm, *_ = site.fight(WHEEL)
    start(gm, [MIRA])
    assert refusal(gm, line).startswith("Kiko cannot see this thread. A GM can let them in")


def test_a_private_fight_takes_no_outsider_and_leaves_no_trace(site):
    gm, mira, ruel = site.fight(DUEL)
    fight = NPC_DUEL.replace("The salt quay", "PLANTED").replace("Ruel", "PLANTED ghost")
    gm.api("/games/1/fights", {"toml": fight})
    set_members(gm, [])
    assert "Mira cannot see this thread, so Mira cannot fight here" in refusal(gm, "/begin")
    set_members(gm, [MIRA])
    gm.post("/begin", 2)
    assert "so Ruel cannot fight here" in refusal(gm, "/in Ruel side Mira")
    assert "Mira plays Mira, who is fighting here" in set_members(gm, []).json["error"]
    for line in ("/lend Mira to Ruel", "/correct player Mira Ruel"):
        assert "Ruel cannot see this thread" in refusal(gm, line)
    assert mira.fight(2)["status"] == "running"
    assert "PLANTED" not in seen_of_thread_2(ruel)
    set_members(gm, None)
    assert "PLANTED ghost" in ruel.get("/games/1").text
    assert "PLANTED" in ruel.get("/games/1/characters/1").text


def test_a_fighter_who_is_given_to_an_outsider_waits_until_they_are_let_in(site):
    gm, _, kiko, _ = site.fight(WHEEL)
    gm.api("/games/1/fights", {"toml": NPC_DUEL.replace("The salt quay", "PLANTED")})
    set_members(gm, [MIRA])
    gm.post("/begin", 2)
    gm.get("/games/1/characters/1/edit").submit("notes", player=KIKO)
    assert gm.api("/threads/2").json["paused"]
    assert not any("PLANTED" in text_of(each) for each in kiko.mail())
    set_members(gm, [KIKO])
    assert not kiko.api("/threads/2").json["paused"]
    assert any("PLANTED" in text_of(each) for each in kiko.mail())


def test_a_gm_who_becomes_a_player_is_an_outsider(site):
    gm, _, kiko, _ = site.fight(WHEEL)
    gm.api(f"/games/1/members/{KIKO}", {"role": "gm"}, "PATCH")
    start(gm, [MIRA], "PLANTED\n/ask Kiko")
    assert "PLANTED" in kiko.get("/").text
    gm.api(f"/games/1/members/{KIKO}", {"role": "player"}, "PATCH")
    assert "PLANTED" not in kiko.get("/").text
    assert gm.api("/threads/2").json["awaited"] == []


def test_fights_that_start_in_a_private_scene_stay_there_until_it_is_opened(site):
    gm, _, kiko, _ = site.fight(WHEEL)
    start(gm, [MIRA])
    for line in ("/duel Mira vs Kiko", "/brawl Kiko vs 2 Thug"):
        assert "Kiko cannot see this thread" in refusal(gm, line)
    for line in ("/duel Mira vs PLANTED ghost", "/end", "/duel Mira vs PLANTED witch"):
        gm.post(line, 2)
    assert "PLANTED" not in all_seen_by(kiko, posts=(1,))
    set_members(gm, None)
    cast = [each["name"] for each in kiko.api("/games/1/characters").json]
    assert {"PLANTED ghost", "PLANTED witch"} <= set(cast)
