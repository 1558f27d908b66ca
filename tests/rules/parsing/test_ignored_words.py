"""No declaration ignores words that it was given."""

import pytest
from support.playing import CREW, Game, gamble_owed

from pbp.rules.state import scene_for
from pbp.rules.verbs.catalogue import VERBS


@pytest.mark.parametrize(
    "verb", [verb for verb, each in VERBS.items() if not each.usage and verb != "safety"]
)
def test_a_declaration_that_takes_no_words_refuses_them(verb):
    game = Game("[pool]")
    game.says("Ruel", "/guard")
    if verb == "begin":
        game.scene = scene_for(game.fight.setup)
    refusal = game.refuses("GM" if VERBS[verb].gm_only else "Mira", f"/{verb} until friday")
    assert "“until friday” would do nothing" in refusal


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("/guard the door", "only an ally’s name"),
        ("/guard with my shield", "would do nothing"),
        ("/pass Sable", "would do nothing"),
        ("/check Stealth +2", "more than a skill’s name"),
        ("/check Stealth with advantage", "more than a skill’s name"),
        ("/check " + "very " * 20, "too long"),
        ("/voice A fishwife\n/voice A guard\nHello", "one /voice"),
        ("/roll 1d20\n+5", "cut off"),
        ("- /roll 1d20", "after a bullet"),
        ("“/pass”", "quotation mark"),
    ],
)
def test_words_that_would_do_nothing_are_refused(text, why):
    assert why in Game("[pool]", CREW).refuses("Mira", text)


def test_courtesy_and_punctuation_are_not_words():
    assert "Paused" in Game("[pool]").says("Mira", "/pause, please! 🙏")


def test_an_undo_takes_only_a_number():
    for text in ("/undo the last two", "/undo #1 and #2"):
        assert "only a post’s number" in gamble_owed().refuses("GM", text)


@pytest.mark.parametrize("tags", ["+strength,unexpected", "+**unexpected**", "#unexpected"])
def test_a_tag_without_its_sign_is_refused(tags):
    assert "Did you mean +unexpected" in gamble_owed().refuses("Ruel", f"/gamble I swing {tags}")


def test_a_date_on_another_weekday_is_refused():
    assert "Friday 12 March" in Game("[wheel]").refuses("Mira", "/away until Monday 12 March")


def test_a_checks_difficulty_may_be_a_dc():
    assert "against 15" in Game("[wheel]").says("Mira", "/check Athletics DC 15", 1, 1, 1)


def test_a_manoeuvre_keeps_its_target():
    game = Game('[pool]\ndefence = "advantage"')
    assert "No fighter is called" in game.refuses("Mira", "/attack Nobody with Athletics")
    game.says("Mira", "/attack Ruel with Athletics")
    assert "manoeuvres against Ruel with Athletics" in game.says("Ruel", "/guard", 1, 1, 1)


@pytest.mark.parametrize(
    ("tag", "meant"),
    [
        ("+strengthSwinging hard", "+strength"),
        ("-riskyBut fun", "-risky"),
        ("+unexpectedly", "+unexpected"),
        ("+sneaky and low", ""),
        ("+strength -foolish", ""),
    ],
)
def test_what_is_written_as_a_tag_and_is_none_is_refused(tag, meant):
    refusal = gamble_owed().refuses("Ruel", f"/gamble I swing {tag}")
    assert f"is not a tag. {f'Did you mean {meant}?' if meant else 'Each tag is'}" in refusal


@pytest.mark.parametrize("words", ["5 stealth", "and 3 more", "mais 5"])
def test_a_number_that_lost_its_sign_is_no_label(words):
    assert "looks like a modifier" in Game("[wheel]").refuses("Mira", f"/roll 1d20 {words}")


def test_a_voice_is_only_a_name_and_a_whisper_may_be_to_the_dm():
    game = Game("[wheel]")
    assert "only a name" in game.refuses("Mira", "/voice Old man: Hello there")
    assert game.says("Mira", "/whisper to the DM\nPsst.") == ""
