"""A game's outcome bands: setting them, and where a roll's name is shown."""

from support.site import DUEL

BANDS = "/games/1/bands"


def set_bands(gm, bands, status=204):
    answer = gm.api(BANDS, {"sets": [{"dice": "2d1", "bands": bands}]}, "PUT")
    assert answer.status_code == status, answer.text
    return answer


def test_a_name_is_shown_wherever_its_post_is_read_and_stays(site):
    gm, mira, ruel = site.fight(DUEL)
    set_bands(gm, "2+: <b>sweet</b> & sure; 1-: sour")
    name = "<b>sweet</b> & sure"
    notes = mira.api("/threads/1/preview", {"text": "/roll 2d1"}).json["notes"]
    assert f"Its result is named: 2 or more: {name}; 1 or less: sour." in notes
    post = mira.post("/set Jab = 2d1-1\nI find [[2d1]] coins, [[Jab]].\n/roll 2d1\n/fact I lead.")
    assert f"Mira rolled: 2d1 (1, 1) = 2. {name}." in post["events"]
    site.tick()
    assert name in ruel.mail()[-1].get_body(("plain",)).get_content()
    set_bands(gm, "2+: other")
    for path in ("", "/story", "/recap"):
        shown = ruel.get(f"/threads/1{path}").soup.text
        assert name in shown, path
        assert path == "/recap" or ("2 coins" in shown and "1 (sour)" in shown)
    assert "Other." in mira.post("/roll 2d1")["events"][0]


def test_a_gm_sets_bands_on_the_page_and_a_mistake_loses_nothing(site):
    gm, mira, _ = site.fight(DUEL)
    old_tab = gm.get(BANDS)
    typed = {"b0-dice": "2D6", "b0-bands": "10+ hit\n7-10 half"}
    refused = old_tab.submit("Save the bands", typed)
    assert "10 would be both" in refused.problem
    assert "7-10 half" in refused.soup.select_one("#wrong").text
    saved = refused.submit("Save the bands", {"b0-bands": "10+ hit\n7-9 half"})
    assert "7 to 9: half" in mira.get(BANDS).soup.text
    assert "changed while" in old_tab.submit("Save the bands", typed | {"b0-bands": "1: x"}).problem
    assert [each["dice"] for each in mira.api(BANDS).json["sets"]] == ["2d6"]
    saved.submit("Save the bands", {"b0-dice": "", "b0-bands": ""})
    assert mira.api(BANDS).json == {"sets": []}


def test_a_ready_sheet_brings_its_bands_unless_they_are_declined(site):
    gm, mira, _ = site.fight(DUEL)
    gm.get("/games/1/sheet?ready=fudge").submit("Save the sheet", {"with-bands": ""})
    assert gm.api(BANDS).json == {"sets": []}
    gm.get("/games/1/sheet?ready=d6-pool").submit("Save the sheet")
    assert ", highest " in mira.post("/roll Sneak+1")["events"][0]
    gm.api("/games/1/sheet", {"ready": "2d6"}, "PUT")
    assert [each["dice"] for each in gm.api(BANDS).json["sets"]] == ["2d6"]


def test_the_d20_sheet_suits_a_fight_in_turn_order(site):
    gm, mira, _ = site.fight(DUEL)
    gm.api("/games/1/sheet", {"ready": "d20"}, "PUT")
    gm.post("/end")
    mira.post("/set Agility = 40")
    attack, check = mira.post("/roll Attack+40\n/roll d20+Agility")["events"]
    assert ("Excellent" in attack, "Excellent" in check) == (False, True)
    scene = gm.api("/games/1/threads", {"title": "Ambush", "text": "Dusk."}).json["id"]
    began = gm.post("/initiative Mira vs 2 Goblin", scene)
    assert "40 [Agility]" in "".join(began["events"])
    assert gm.fight(scene)["initiative"]["up"] == ["Mira"]
    assert "10/10" in mira.get(f"/threads/{scene}").soup.text


def test_renaming_a_field_leaves_the_names_of_bands_alone(site):
    gm, mira, _ = site.fight(DUEL)
    for field in ({"name": "Hit", "start": 1}, {"name": "Aim", "was": "Hit", "start": 1}):
        gm.api("/games/1/sheet", {"sections": [{"title": "Body", "fields": [field]}]}, "PUT")
        if "was" not in field:
            mira.post("/set Jab = d6+Hit | 4+ Jab lands; 3-: no hit")
    saved = mira.api("/games/1/characters/1").json["fields"]["Jab"]
    assert saved == "d6+Aim | 4+ Jab lands; 3-: no hit"


def test_a_pool_meets_a_target_with_its_highest_die(site):
    gm, mira, _ = site.fight(DUEL)
    gm.api("/games/1/sheet", {"ready": "d6-pool"}, "PUT")
    mira.post("/set Prowl = 3\n/set Sway = 0")
    told = mira.post("/roll Prowl vs 4\n/roll Sway vs 4\n/roll Prowl vs 10")["events"]
    assert [each.split(": ")[1].split()[0] for each in told] == ["3d6kh1", "2d6kl1", "3d6"]


def test_a_dash_takes_a_skill_off_unless_it_labels_that_skills_own_dice(site):
    _, mira, _ = site.fight(DUEL.replace('"Mira"', '"Mira"\nskills = {Athletics = 3}'))
    taken_off, labelled = mira.post("/roll d20 - Athletics\n/roll 3d6 - Athletics")["events"]
    assert "3 [Athletics]" in taken_off
    assert "rolled for Athletics" in labelled
