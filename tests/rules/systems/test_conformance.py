"""Every registered system, played through the site knowing only what the seam tells of it."""

import re

import pytest
from support.moves import declaration
from support.replying import REPLY_ADDRESS, reply_to
from support.site import readable
from support.smtp import text_of

from pbp.folders import SYSTEM_FOLDERS
from pbp.mail.incoming.receiving import receive
from pbp.rules.setup.fight_file import read_fight_file, write_fight_file
from pbp.rules.setup.model import Setup
from pbp.rules.systems import SYSTEMS
from pbp.rules.verbs.catalogue import VERBS
from pbp.store.database import connected
from pbp.writing.templating import templates

FIGHTERS = """
fighter = [{name = "Mira", side = "Crew"}, {name = "Kiko", side = "Crew"}, {name = "Ruel"}]
"""
WHEEL = '[wheel]\nanchor = "The tide"\nwait_for_world = false\n'


@pytest.fixture(params=SYSTEMS)
def system(request):
    return SYSTEMS[request.param]


@pytest.fixture
def reply_address():
    return REPLY_ADDRESS


def fight_file(system, top="", more=""):
    return f"{top}{FIGHTERS}[{system.name}]\n{more}"


def source_of(template):
    return templates().loader.get_source(templates(), template)[0]


def moves_of(person):
    return person.api("/threads/1").json["moves"]


def owed_by(people):
    """Someone who owes a move, and that move."""
    return next((each, move) for each in people for move in moves_of(each) if move["owed"])


def make_owed_move(people):
    person, move = owed_by(people)
    return person.post(declaration(move))


def test_every_folder_is_registered():
    assert {each.parent.name for each in SYSTEM_FOLDERS.glob("*/__init__.py")} == set(SYSTEMS)


def test_it_has_its_templates_and_its_tags(system):
    for name in ("board", "glance", "rules", "moves", "setup"):
        templates().get_template(f"{system.name}:{name}.html")
    assert f"by-system for-{system.name}" in source_of(f"{system.name}:setup.html")
    for event in system.play.events:
        assert hasattr(templates().get_template(f"{system.name}:parts.html").module, event.__name__)
    for kind in (system.setting_up.rules, system.play.state):
        assert kind.__struct_config__.tag == system.name
    assert {verb for kind in system.play.duty_kinds for verb in kind.settled_by} <= set(VERBS)


def test_it_shares_no_name_with_another_system(system):
    def names_in(each):
        own_verbs = {verb for verb, move in each.play.moves.items() if VERBS[verb] is move}
        fields = each.setting_up.to_form(Setup(), each.setting_up.rules())
        return {
            *(f"/{verb}" for verb in own_verbs),
            *(f"field {name}" for name in fields),
            *(f"preset {name}" for name in each.setting_up.presets),
        }

    for other in SYSTEMS.values():
        if other is not system:
            assert not names_in(system) & (names_in(other) | {f"/{v}" for v in other.play.moves})


@pytest.mark.parametrize(
    "template",
    ["post/parts.html", *(f"{n}:parts.html" for n in SYSTEMS if SYSTEMS[n].play.events)],
)
def test_an_events_template_has_no_words_of_its_own(template):
    source = source_of(template)
    text = re.sub(r"<[^>]*>", "", re.sub(r"\{([{%#]).*?[}%#]\}", "", source, flags=re.S))
    assert re.findall(r"[^\W\d]+", text) == []


@pytest.mark.parametrize("wheel", ["", WHEEL], ids=["alone", "under a Wheel"])
def test_it_is_played_to_its_end(site, system, wheel):
    gm, *players = people = site.fight(fight_file(system, more=wheel))
    assert gm.fight()[system.name]
    assert bool(system.forecasting) == (gm.api("/threads/1/forecast").status_code == 200)
    turned = False
    for _ in range(24):
        fight = make_owed_move([*players, gm])["fight"]
        turned = turned or bool(wheel and fight["wheel"]["filled"])
        if fight["status"] == "over" or turned:
            break
    assert turned or fight["status"] == "over" or not wheel
    if fight["status"] != "over":
        fight = gm.post("/winner Crew")["fight"]
    assert (fight["status"], fight["waiting_on"]) == ("over", [])
    for person in people:
        for page in ("", "/story", "/recap", "/rolls"):
            assert person.get(f"/threads/1{page}").status == 200


def test_a_line_starts_it_in_a_scene(site, system):
    gm, *players = site.fight(fight_file(system))
    gm.post("/end")
    verb = system.starting_verb or system.name
    fight = gm.post(f"/{verb} Mira, Kiko vs 3 Goblin")["fight"]
    assert (fight["status"], bool(fight[system.name])) == ("running", True)
    make_owed_move([*players, gm])
    assert gm.post("/undo\n/undo")["fight"]["status"] == "over"


def test_it_ends_when_one_side_is_left(site, system):
    _, _, _, ruel = site.fight(fight_file(system))
    assert ruel.post("/concede")["fight"]["result"] == {"kind": "win", "winner": "Crew"}


def test_a_gm_and_a_deadline_can_skip_whoever_it_waits_for(site, system, later):
    gm, *_ = site.fight(fight_file(system, top='deadline = "24h"\non_deadline = "skip"'))
    before = gm.fight()
    assert gm.post(f"/skip {before['waiting_on'][0]}")["fight"] != before
    posts, before = len(gm.posts()), gm.fight()
    for _ in range(3):
        site.tick()
        later(12)
    assert gm.fight() != before
    assert gm.posts()[posts]["events"]


def test_a_pass_is_never_ignored(site, system):
    gm, *players = site.fight(fight_file(system))
    (person, _), before = owed_by(players), gm.fight()
    answer = person.api("/threads/1/posts", {"text": "/pass"})
    assert answer.status_code == 422 or gm.fight() != before or gm.posts()[-1]["events"]


def test_an_excused_fighter_is_not_awaited_and_may_still_act(site, system):
    gm, *players = site.fight(fight_file(system))
    (person, move), name = owed_by(players), gm.fight()["waiting_on"][0]
    assert name not in gm.post(f"/excuse {name}")["fight"]["waiting_on"]
    person.post(declaration(move))
    assert gm.api("/threads/1/posts", {"text": f"/excuse {name}"}).status_code == 201


def test_its_pace_can_be_measured(site, system, later):
    gm, *players = site.fight(fight_file(system))
    for _ in players:
        make_owed_move([*players, gm])
    if system.rolls_each_unit:
        assert any(system.unit in draw["purpose"] for draw in gm.draws())
        return
    for _ in players:
        later(8)
        make_owed_move([*players, gm])
    assert f"a {system.unit}" in gm.get("/desk").soup.text


def test_a_fighter_leaves_and_returns_unchanged(site, system):
    gm, _, kiko, _ = site.fight(fight_file(system))
    before = gm.fight()
    assert "Kiko" not in kiko.post("/bench")["fight"]["waiting_on"]
    assert kiko.post("/back")["fight"] == before
    assert gm.post("/out Kiko")["fight"]["out"] == ["Kiko"]
    assert gm.post("/in Kiko")["fight"]["out"] == []
    gm.post("/in Bosun side Ruel")
    assert "Bosun" in gm.get("/threads/1").soup.find(id="board").text


def test_a_fight_waits_unchanged_for_a_player_who_has_left(site, system):
    gm, _, _, ruel = site.fight(fight_file(system))
    before = gm.fight()
    seat = next(each for each in gm.api("/games/1").json["members"] if each["name"] == "Ruel")
    assert ruel.api(f"/games/1/members/{seat['id']}", method="DELETE").status_code == 204
    assert gm.fight() == before
    assert gm.api("/threads/1").json["paused"]


def test_undo_takes_back_each_move_and_the_beginning(site, system):
    gm, *players = site.fight(fight_file(system))
    before, made = gm.fight(), 0
    while made < 4 and gm.fight()["status"] == "running":
        make_owed_move([*players, gm])
        made += 1
    for _ in range(made):
        fight = gm.post("/undo")["fight"]
    assert fight == before
    assert gm.post("/undo")["fight"]["status"] == "setup"
    assert gm.get("/threads/1").status == 200


def test_its_secret_moves_reach_no_opponent(site, system):
    _, mira, _, ruel = site.fight(fight_file(system))
    secret = [move for move in moves_of(mira) if VERBS[move["verb"]].secrecy]
    assert {move["verb"] for move in secret} == {
        verb for verb, move in system.play.moves.items() if move.secrecy
    }
    for move in secret:
        typed = declaration(move)
        mira.post(typed)
        assert mira.posts()[-1]["text"] == typed
        assert ruel.posts()[-1]["text"] == ""
        assert mira.api("/threads/1/posts", {"text": f"And so {typed}"}).status_code == 422
    assert bool(secret) == bool(mira.get("/threads/1").soup.select("#now .secret"))
    assert not ruel.get("/threads/1").soup.select("#now .secret")
    seen = [ruel.get(f"/threads/1{page}").source for page in ("", "/story", "/recap")]
    seen += [*map(text_of, ruel.mail()), readable(ruel.client.get("/games/1/export.zip"))]
    assert "zanzibar" not in "".join(seen)


def test_an_owed_move_is_offered_by_mail_and_taken_by_reply(site, system):
    gm, *players = site.fight(fight_file(system))
    person, move = owed_by(players)
    notice, before = person.mail()[-1], gm.fight()
    assert f"/{move['verb']} {move['usage']}".strip() in " ".join(text_of(notice).split())
    with connected():
        receive(bytes(reply_to(notice, declaration(move))), site.settings)
    assert gm.fight() != before


def test_an_owed_move_is_offered_on_the_page_and_taken_by_its_form(site, system):
    gm, *players = site.fight(fight_file(system))
    (person, move), before = owed_by(players), gm.fight()
    assert person.get("/threads/1").soup.select(f".is-owed .pick [value={move['verb']}]")
    assert person.write(declaration(move)).problem is None
    assert gm.fight() != before


def test_each_preset_begins_from_the_form_and_is_written_out_whole(site, system):
    gm, *_ = site.fight(fight_file(system))
    assert system.setting_up.presets
    for name in system.setting_up.presets:
        form = gm.get(f"/games/1/fights/new?preset={name}")
        page = form.submit("Begin the fight", title=name, anchor="The tide")
        assert page.problem is None
        assert gm.api(page.path).json["fight"][system.name]
        written = gm.client.get(f"{page.path}/fight.toml").data
        assert write_fight_file(read_fight_file(written).setup) == written.decode()
