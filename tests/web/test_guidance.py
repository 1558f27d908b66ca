"""What the pages tell someone who would otherwise have to guess."""

from dataclasses import replace

import pytest
from support.site import DUEL


def test_a_gm_can_ask_everyone_into_a_story(site):
    gm, mira, ruel = site.fight(DUEL)
    ruel.mail()
    gm.get("/games/1/threads/new").submit("title", title="Quiet", text="Nothing stirs.")
    assert not ruel.mail()
    page = gm.get("/games/1/threads/new").submit("title", title="Inn", text="A knock.", ask="on")
    assert "Waiting for Mira and Ruel to reply." in page.text
    assert "A knock." in ruel.mail()[0].get_body("plain").get_content()
    assert not mira.get("/games/1/threads/new").soup.select("[name=ask]")


def test_the_admin_is_told_which_half_of_mail_is_not_set_up(site):
    gm, _, _ = site.fight(DUEL)

    def notes(**settings):
        site.app.config["PBP"] = replace(site.settings, **settings)
        return "".join(each.text for each in gm.get("/admin").soup.select("#mail .note"))

    assert "sends no mail" in notes(smtp_url="")
    assert "takes no replies" in notes(reply_address="")
    assert notes(reply_address="table@example.test") == ""


def test_the_manual_keeps_code_and_numbering_inside_a_list_of_steps(site):
    page = site.stranger().get("/help/mail")
    steps = page.soup.select_one("main ol")
    assert "```" not in page.text
    assert steps.pre.text.startswith("PBP_")
    assert steps.pre.find_parent("li").find_next_sibling("li")


@pytest.mark.parametrize(
    ("title", "name"), [("The Salt Road: II", "the-salt-road-ii.zip"), ("?!", "game-1.zip")]
)
def test_an_export_is_named_after_its_game(site, title, name):
    gm, _, _ = site.fight(DUEL)
    gm.get("/games/1/settings").submit("title", title=title)
    sent = gm.client.get("/games/1/export.zip")
    assert sent.headers["Content-Disposition"] == f"attachment; filename={name}"
