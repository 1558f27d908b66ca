from support.site import DUEL


def test_the_admin_sees_why_mail_fails_and_sends_it_again(site):
    gm, mira, _ = site.fight(DUEL)
    site.tick()
    site.smtp.stop()
    gm.post("/whisper Mira\nPLANTED")
    site.tick()
    page = gm.get("/admin")
    assert f"{mira.email} cannot use the mail server" in page.text
    assert "PLANTED" not in page.source
    site.smtp.start()
    site.smtp.messages.clear()
    assert not mira.mail()
    page.submit("Try them again now")
    assert len(mira.mail()) == 1
    assert "Failed: 0" in gm.get("/admin").text


def test_the_admin_finds_people(site):
    gm, mira, ruel = site.fight(DUEL)
    found = gm.get("/admin?q=MIR").soup.find(id="people").text
    assert (mira.email in found, ruel.email in found) == (True, False)
    assert "Nobody fits" in gm.get("/admin?q=%25").text
