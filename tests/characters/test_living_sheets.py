"""Sheets that posts change: what is stored, their history, XP, and undo across threads."""

import json
import re
from io import BytesIO
from zipfile import ZipFile

from support.form import form_of
from support.looking import all_seen_by
from support.site import DUEL, NPC_DUEL

MIRA, RUEL = "/games/1/characters/1", "/games/1/characters/2"


def story(person, text="At the inn."):
    return person.api("/games/1/threads", {"title": "The inn", "text": text}).json["id"]


def refusal(person, text, thread=1):
    answer = person.api(f"/threads/{thread}/posts", {"text": text})
    assert answer.status_code == 422, answer.text
    return answer.json["error"]


def test_a_change_in_one_thread_shows_everywhere_with_who_why_and_where(site):
    gm, mira, ruel = site.fight(DUEL)
    inn = story(gm)
    mira.post("/set HP = 12/20\n/set Motto = Never twice")
    gm.post("/add Mira: HP -5 a bad oyster\n/condition Mira: Queasy", inn)
    sheet = ruel.api(MIRA).json
    assert list(sheet["fields"].items()) == [("HP", "7/20"), ("Motto", "Never twice")]
    assert sheet["conditions"] == ["Queasy"]
    history = mira.get(MIRA).soup.select_one("#history")
    assert "HP 12/20 → 7/20 (a bad oyster)" in history.text
    assert history.find("a", href=f"/threads/{inn}/posts/2").parent.text.startswith("GM")
    assert "Mira is not yours" in refusal(ruel, "/heal Mira: Queasy")


def test_undo_keeps_what_was_changed_since_in_another_thread(site):
    gm, mira, _ = site.fight(DUEL)
    inn = story(gm, "/set Mira: HP = 20/20\n/set Mira: Mood = calm")
    gm.post("/add Mira: HP -5\n/set Mira: Mood = angry\n/condition Mira: Bruised")
    mira.post("/add HP -3\n/set Mood = sleepy", inn)
    assert "Mood has changed again since" in " ".join(gm.post("/undo")["events"])
    sheet = mira.api(MIRA).json
    assert (sheet["fields"], sheet["conditions"]) == ({"HP": "17/20", "Mood": "sleepy"}, [])


def test_xp_from_a_fight_counts_once_and_cannot_be_taken_back_once_spent(site):
    gm, mira, _ = site.fight(DUEL)
    inn = story(gm, "/xp Mira, Ruel: +2 the rescue")
    gm.post("/winner Mira")
    assert mira.api(MIRA).json["xp"] == 3
    assert "only 3 XP" in refusal(mira, "/xp -4 Swimming", inn)
    mira.post("/xp -3 Swimming", inn)
    for taking in ("/undo", "/correct xp Mira 0"):
        assert "Mira has already spent" in refusal(gm, taking)
    gm.post("/undo", inn)
    gm.post("/undo")
    assert [each["xp"] for each in mira.api("/games/1/characters").json] == [2, 2]
    gm.post("/winner Mira")
    gm.post("/correct xp Mira 5")
    assert mira.api(MIRA).json["xp"] == 7


def test_the_history_holds_nothing_of_a_whisper_to_someone_else(site):
    gm, mira, _ = site.fight(DUEL)
    gm.post("/whisper Ruel\n/xp Mira: +2 PLANTED\n/condition Mira: PLANTED\n/heal Mira: PLANTED")
    assert "+2 XP" in mira.get(MIRA).text
    assert "PLANTED" not in mira.get(MIRA).text
    assert not mira.get(MIRA).soup.select("#history small a")
    assert "PLANTED" in gm.get(MIRA).text


def test_a_files_fields_move_to_the_character_and_no_edit_of_the_sheet_wipes_them(site):
    fields = 'name = "Mira"\nfields = {HP = "9/9", Might = 3}\nconditions = ["Tired"]'
    gm, mira, _ = site.fight(DUEL.replace('name = "Mira"', fields))
    gm.post("/heal Mira: tired\n/xp Mira: +1")
    mira.get(f"{MIRA}/edit").submit("notes", notes="Born at sea.")
    mira.api(MIRA, {"name": "Mira Vale"}, "PUT")
    mira.post("/add Mira Vale: HP -1")
    sheet = mira.api(MIRA).json
    assert sheet["fields"] == {"HP": "8/9", "Might": "3"}
    assert (sheet["conditions"], sheet["xp"]) == ([], 1)


def test_a_post_of_nothing_but_an_npcs_secrets_is_not_shown_until_the_field_is_revealed(site):
    gm, mira = site.fight(NPC_DUEL)
    before = mira.posts()
    gm.post("/set Ruel: HP = 731/731\n/set Ruel: Fear = PLANTED")
    gm.post("/as Ruel\n/add HP -1d1")
    assert mira.posts() == before
    gm.get(RUEL).submit("known", item="field:HP")
    gm.post("/add Ruel: HP -30")
    assert mira.posts()[-1]["events"] == ["Ruel: HP 730/731 → 700/731 (−30)."]
    assert mira.api(RUEL).json["fields"] == {"HP": "700/731"}


def test_each_fight_of_a_scene_gives_its_xp_once_and_extras_keep_their_own_sheets(site):
    gm, mira, _ = site.fight(DUEL)
    gm.post("/winner Mira")
    mira.post("/xp -1 Swimming")
    gm.post("/brawl Mira vs 2 Thug\n/set Thug 1, Thug 2: HP = 5/5")
    assert gm.post("/add Thug 1: HP -2")["events"] == ["Thug 1: HP 5/5 → 3/5 (−2)."]
    gm.post("/undo")
    assert gm.post("/add Thug 1: HP -1")["events"] == ["Thug 1: HP 5/5 → 4/5 (−1)."]
    gm.post("/winner Mira")
    assert [each["xp"] for each in gm.api("/games/1/characters").json] == [1, 1]


def test_the_api_writes_fields_and_conditions_and_gives_the_history_in_pages(site):
    gm, mira, ruel = site.fight(DUEL)
    sheet = {"name": "Mira", "fields": {"HP": "12 / 20", "Gold": 3}, "conditions": ["Tired"]}
    assert mira.api(MIRA, sheet, "PUT").status_code == 204
    stale = mira.api(MIRA).headers["ETag"]
    mira.post("\n".join(["/add Gold +1"] * 50))
    assert mira.api(MIRA, sheet, "PUT", **{"If-Match": stale}).status_code == 412
    patch = {"fields": {"hp": None, "Might": 2}, "why": "rebuilt"}
    assert ruel.api(MIRA, patch, "PATCH").status_code == 403
    mira.api(MIRA, patch, "PATCH")
    assert gm.api(MIRA).json["fields"] == {"Gold": "53", "Might": "2"}
    page = mira.api(f"{MIRA}/history").json
    newest = page["changes"][0]
    assert (newest["changes"], newest["why"]) == (["HP is off the sheet", "Might is 2"], "rebuilt")
    earlier = mira.api(f"{MIRA}/history?before={page['before']}").json
    assert "New condition: Tired" in earlier["changes"][-1]["changes"]
    assert ruel.api(f"{MIRA}/history").status_code == 403


def test_a_character_with_a_bad_field_is_not_half_made(site):
    gm, _, _ = site.fight(DUEL)
    made = gm.api("/games/1/characters", {"name": "Lich", "npc": True, "fields": {"HP": "9/3"}})
    assert "between 0 and its most" in made.json["error"]
    assert len(gm.api("/games/1/characters").json) == 2


def test_the_sheet_and_its_readers_own_history_are_in_the_export(site):
    gm, mira, _ = site.fight(DUEL)
    gm.post("/set Mira: HP = 12/20\n/condition Mira: Queasy\n/xp Mira, Ruel: +2 the rescue")
    game = json.loads(ZipFile(BytesIO(mira.api("/games/1/export.zip").data)).read("game.json"))
    assert game["characters"][0]["fields"] == {"HP": "12/20"}
    (history,) = game["histories"]
    assert (history["character"], history["changes"][0]["why"]) == (1, "the rescue")


def test_fields_outlast_an_edit_of_the_set_up_and_extras_copy_their_models(site):
    gm, _, _ = site.fight(DUEL)
    toml = NPC_DUEL.replace("Ruel", "Wolf") + 'fields = {HP = "7/7"}'
    den = gm.api("/games/1/fights", {"toml": toml}).json["id"]
    assert not gm.get(f"/threads/{den}/setup").submit("title", title="The den").problem
    gm.post("/begin\n/add Wolf: HP -1", den)
    assert gm.api("/games/1/characters/3").json["fields"] == {"HP": "6/7"}
    inn = story(gm, "/brawl Mira vs 2 Wolf")
    assert gm.post("/add Wolf 2: HP -2", inn)["events"] == ["Wolf 2: HP 6/7 → 4/7 (−2)."]


def test_nothing_gives_an_npcs_field_away_until_its_roll_is_revealed(site):
    gm, mira = site.fight(NPC_DUEL)
    mira.api("/games/1/mail", {"mail": "all"}, "PUT")
    gm.post(
        "He bares his teeth.\n/set Ruel: Planted = 48151\n/set Ruel: Fear = planted here"
        "\n/set Ruel: PlantedBite = d1+Planted planted venom\n/set Mira: HP = 99999/99999"
    )
    gm.post("/as Ruel\n/roll PlantedBite vs 5\n/add Mira: HP -PlantedBite\n/add Planted -1d1")
    assert mira.posts()[-1]["events"] == [
        "Ruel rolled: 48152. Success.",
        "Mira: HP 99999/99999 → 51847/99999 (−48152).",
    ]
    refusals = [refusal(mira, f"{line} Ruel: Pla") for line in ("/add", "/set", "/roll")]
    seen = all_seen_by(mira, more=(RUEL, f"/api/v1{RUEL}")) + "".join(refusals)
    assert not re.search(r"48151|48150|Planted|planted venom|Fear", seen)
    assert mira.draws()[0]["dice"] is None
    gm.post("/reveal 1")
    assert mira.draws()[0]["dice"]
    assert "1d1 (1) + 48151 [Planted]" in str(mira.posts())
    assert "48150" not in str(mira.posts())


def test_each_change_and_a_saved_roll_has_a_button(site):
    gm, mira, _ = site.fight(DUEL)
    form = form_of(mira).add("Set a field").type("Which field", "HP").type("Its value", "12/20")
    assert not form.add("Condition").type("What lasts", "A cut").post().problem
    assert not form_of(gm).add("XP").tap("Mira").type("How much", "+2").post().problem
    mira.post("/set Longsword = d1+HP")
    form = form_of(mira).add("Add or take off").type("By how much", "-5").type("Why, if", "a fall")
    form.add("Heal").add("XP").type("How much", "-1").type("For what", "Lore")
    assert not form.post().problem
    assert not form_of(mira).add("Roll").tap("Longsword").post().problem
    assert mira.posts()[-1]["events"] == ["Mira rolled for Longsword: 1d1 (1) + 7 [HP] = 8"]
    sheet = mira.api(MIRA).json
    assert (sheet["conditions"], sheet["xp"]) == ([], 1)


def test_a_saved_roll_inside_a_sentence_is_rolled_for_its_owner_and_outlasts_an_edit(site):
    _, mira, ruel = site.fight(DUEL)
    first = mira.post("/set Might = 3\n/set Longsword = d1+Might\nI try it: [[Longsword]].")
    assert first["events"][-1].endswith("= 4")
    text = "I swing [[longsword+1]], then [[d1+Might]]. See [[Longsword lore]]."
    post = mira.post(text)
    assert [event[-3:] for event in post["events"]] == ["= 5", "= 4"]
    assert not ruel.post("A fine [[Longsword]].")["events"]
    mira.post("/set Longsword =")
    mira.api(f"/threads/1/posts/{post['id']}", {"text": f"Again. {text}"}, "PUT")
    html = mira.posts()[post["id"] - 1]["html"]
    assert all(each in html for each in ("Again.", "<b>5</b>", "[[Longsword lore]]"))


def test_the_history_holds_nothing_of_a_private_thread_until_it_is_opened(site):
    gm, mira, _ = site.fight(DUEL)
    text = "/xp Mira: +1 PLANTED\n/set Mira: Gold = 1 # PLANTED"
    made = gm.api("/games/1/threads", {"title": "PLANTED", "text": text, "members": []}).json
    assert "PLANTED" not in all_seen_by(mira)
    gm.api(f"/threads/{made['id']}/members", {"members": None}, "PUT")
    assert "Gold is 1 (PLANTED)" in mira.get(MIRA).text
