"""A game's own sheet: defining it, and what a change of it does to characters."""

import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from support.site import DUEL, NPC_DUEL

SHEET, MIRA, RUEL = "/games/1/sheet", "/games/1/characters/1", "/games/1/characters/2"
HP, MIGHT = {"name": "HP", "start": "10/10"}, {"name": "Might", "start": 1}
AXE = {"name": "Axe", "start": "d20+Might"}


def lay_out(gm, *fields, status=204, **more):
    answer = gm.api(SHEET, {"sections": [{"title": "Body", "fields": fields}]} | more, "PUT")
    assert answer.status_code == status, answer.text
    return answer.json["error"] if status > 204 else ""


def fields(person, character=MIRA):
    return person.api(character).json["fields"]


def press(page, label, values=()):
    action = page.soup.find("button", attrs={"aria-label": label})["value"]
    return page.submit("Save the sheet", values, action=action)


def titles(page):
    return [each.text for each in page.soup.select(".panel:has(.stats) h2")]


def test_every_ready_sheet_can_be_chosen_and_its_rolls_roll(site):
    gm, mira, _ = site.fight(DUEL)
    ready = gm.api("/ready-sheets").json
    assert {"duel", "pool", "wheel"} <= {each["name"] for each in ready}
    for each in ready:
        saved = gm.get(f"{SHEET}?ready={each['name']}").submit("Save the sheet")
        assert (saved.problem, gm.api(SHEET).json) == (None, each["sheet"])
        for section in each["sheet"]["sections"]:
            for roll in (one for one in section["fields"] if one["kind"] == "roll"):
                mira.post(f"/roll {roll['name']}")


def test_old_characters_gain_fields_and_new_ones_start_with_them(site):
    gm, mira, _ = site.fight(DUEL)
    mira.post("/set hp = 3/12\n/set Pet = a crow")
    lay_out(gm, HP, MIGHT, {"name": "Look"})
    assert fields(mira) == {"HP": "3/12", "Pet": "a crow", "Might": "1"}
    assert titles(mira.get(MIRA)) == ["Body", "Their own"]
    made = mira.api("/games/1/characters", {"name": "Kiko", "fields": {"Might": 4}}).json["id"]
    assert fields(mira, f"/games/1/characters/{made}") == {"HP": "10/10", "Might": "4"}
    toml = NPC_DUEL.replace('name = "Ruel"', 'name = "Ogre"\nfields = {HP = "40/40"}')
    gm.post("/begin", gm.api("/games/1/fights", {"toml": toml}).json["id"])
    assert gm.api("/games/1/characters").json[-1]["fields"] == {"HP": "40/40", "Might": "1"}
    exported = ZipFile(BytesIO(gm.api("/games/1/export.zip").data)).read("game.json")
    assert json.loads(exported)["sheet"] == gm.api(SHEET).json


def test_renaming_keeps_values_and_rolls_and_removing_keeps_values(site):
    gm, mira, ruel = site.fight(DUEL)
    lay_out(gm, HP, MIGHT, AXE)
    mira.post("/set Might = 3\n/set Might Save = 2\n/set Shove = d6+might+Might Save\n/add HP -1")
    gm.get(SHEET).submit("Save the sheet", {"s0f1-name": "Brawn"})
    assert fields(mira) == {
        **{"HP": "9/10", "Brawn": "3", "Axe": "d20+Brawn"},
        **{"Might Save": "2", "Shove": "d6+Brawn+Might Save"},
    }
    assert gm.api(SHEET).json["sections"][0]["fields"][2]["start"] == "d20+Brawn"
    assert "Might is now called Brawn" in mira.get(MIRA).text
    clash = lay_out(gm, {"name": "Shove", "start": 1, "was": "Brawn"}, status=422)
    assert "Mira already has a field called “Shove”" in clash
    lay_out(gm, HP)
    lay_out(gm, tidy=True)
    assert fields(mira)["HP"] == "9/10"
    assert fields(ruel, RUEL) == {"Brawn": "1", "Axe": "d20+Brawn"}


@pytest.mark.parametrize(
    ("name", "value", "kind"),
    [("Might", "strong", "a whole number"), ("HP", "full", "a counter"), ("Axe", "3", "a saved")],
)
def test_a_field_keeps_its_kind_by_every_way_in(site, name, value, kind):
    gm, mira, _ = site.fight(DUEL)
    lay_out(gm, HP, MIGHT, AXE)
    before = fields(mira)
    for refusal in (
        mira.api("/threads/1/posts", {"text": f"/set {name.lower()} = {value}"}).json["error"],
        mira.api(MIRA, {"fields": {name: value}}, "PATCH").json["error"],
        mira.get(f"{MIRA}/fields").submit("why", {f"field[{name}]": value}).problem,
    ):
        assert f"{name} is {kind}" in refusal
    assert fields(mira) == before


def test_a_layout_gives_away_nothing_of_an_npc(site):
    gm, mira = site.fight(NPC_DUEL)
    secrets = [{"name": "Thirst", "start": 731}, {"name": "Cover", "start": "a baker"}]
    section = {"title": "Vampire", "only": "npcs", "fields": secrets}
    gm.api(SHEET, {"sections": [section]}, "PUT")
    gm.get(RUEL).submit("known", item="field:Cover")
    secrets[0] |= {"name": "Cover", "was": "Thirst"}
    secrets[1] |= {"name": "Trade", "was": "Cover"}
    gm.api(SHEET, {"sections": [section]}, "PUT")
    assert fields(mira, RUEL) == {"Trade": "a baker"}
    export = ZipFile(BytesIO(mira.api("/games/1/export.zip").data)).read("game.json").decode()
    pages = [mira.get(each).text for each in (MIRA, RUEL, f"{MIRA}/fields", SHEET)]
    for seen in (*pages, export):
        assert not any(word in seen for word in ("Vampire", "Thirst", "Cover"))


def test_a_gm_builds_a_sheet_with_buttons_alone(site):
    gm, mira, _ = site.fight(DUEL)
    page = press(gm.get(SHEET), "Add a section")
    typed = {"s0-name": "Body", "s0f0-name": "HP", "s0f0-kind": "counter", "s0f0-start": "20"}
    page = press(page, "Add a field to this section", typed)
    page = press(page, "Add a section", {"s0f1-name": "Luck", "s0f1-start": "−1"})
    page = press(page, "Move Luck down", {"s1-name": "Soul"})
    assert gm.api(SHEET).json["sections"] == []
    page = page.submit("Save the sheet", {"s1f1-name": "luck"}, pool=None)
    assert page.soup.find(id="wrong")["name"] == "s1f1-name"
    page.submit("Save the sheet", {"s1f1-name": ""})
    assert fields(mira) == {"HP": "20/20", "Luck": "-1"}
    assert titles(mira.get(MIRA)) == ["Body", "Soul"]
    assert "3d6" not in mira.get(MIRA).text


def test_an_old_form_does_not_undo_another_gms_sheet(site):
    gm, _, _ = site.fight(DUEL)
    lay_out(gm, HP)
    old = gm.get(SHEET)
    lay_out(gm, HP, MIGHT)
    assert old.submit("Save the sheet", {"s0-name": "Flesh"}).status == 409
    assert len(gm.api(SHEET).json["sections"][0]["fields"]) == 2


def test_words_that_look_like_a_counter_are_still_words(site):
    gm, mira, _ = site.fight(DUEL)
    lay_out(gm, {"name": "Born", "kind": "words", "start": "3/12"})
    assert not mira.get(MIRA).soup.progress
    mira.post("/set Born = 1410")
    assert fields(mira) == {"Born": "1410"}
