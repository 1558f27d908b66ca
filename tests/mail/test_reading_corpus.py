"""Public test emails from other projects, which are kept outside this repository."""

from pathlib import Path

import pytest

from pbp.mail.reading.message import read_message

CORPUS = Path(__file__).parents[3] / "shared" / "mail"
HEADERS = {
    ".eml": b"",
    ".txt": b"From: ada@home.test\nContent-Type: text/plain; charset=utf-8\n\n",
    ".html": b"From: ada@home.test\nContent-Type: text/html; charset=utf-8\n\n",
}

pytestmark = pytest.mark.skipif(not CORPUS.is_dir(), reason="the public test emails are absent")


def gives_its_text(expected):
    name = expected.name.removesuffix(".expected.txt")
    source = next(path for end in HEADERS if (path := expected.with_name(name + end)).exists())
    text = read_message(HEADERS[source.suffix] + source.read_bytes()).text
    return text.split() == expected.read_text(encoding="utf-8").split()


def test_replies_give_their_text():
    replies = sorted(CORPUS.glob("*/*.expected.txt"))
    missed = [path.name for path in replies if not gives_its_text(path)]
    assert len(replies) - len(missed) >= 114, missed


def test_machines_never_act_and_people_are_read():
    labels = CORPUS / "sisimai-set-of-emails" / "LABELS.tsv"
    rows = [row.split("\t") for row in labels.read_text().splitlines()[1:]]
    assert len(rows) == 41
    for name, label in rows:
        found = read_message(labels.with_name(name).read_bytes())
        assert found.kind == {"human": "reply", "bounce": "bounce"}.get(label, "automatic"), name
        assert bool(found.text) == (label == "human"), name
        assert bool(found.failed) == (label == "bounce"), name
