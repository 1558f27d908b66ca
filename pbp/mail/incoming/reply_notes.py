"""A reply that starts with /note is kept as a private note, and is not posted."""

import re

from pbp.common.refusal import Refusal
from pbp.games import notes
from pbp.games.seats import visit
from pbp.mail.incoming.replies import Outcome, Reply
from pbp.mail.incoming.reply_pictures import AddedPictures
from pbp.mail.incoming.text_to_post import TextToPost
from pbp.mail.reading.lines import verb_of
from pbp.rules.verbs.catalogue import VERBS

NOTE = re.compile(r"\s*+[*_“\"]*+[/／]note\b(?![-/])[*_”\":.,]*+[^\S\n]*+", re.I)
_WORDS_IN_A_TITLE = 8
_LONGEST_TITLE = 80


def keep_note(reply: Reply, thread_id: int, kept: TextToPost, pictures: AddedPictures) -> Outcome:
    title, text = _title_and_text(NOTE.sub("", kept.text, count=1))
    try:
        if reply.fault:
            raise Refusal(reply.fault)
        if not title:
            raise Refusal("Write the note after /note: its title, and then the rest below.")
        if move := next((verb for verb in map(verb_of, text.split("\n")) if verb in VERBS), ""):
            raise Refusal(f"A note plays nothing, so send its /{move} in a reply of its own.")
        seat = visit(thread_id, reply.account.id if reply.account else None).seat
        text = f"{text}\n\n{pictures.markdown}"
        note = notes.save(seat, None, title, text, is_revealed=False, is_private=True)
    except Refusal as refusal:
        return reply.refuse(str(refusal), returned=kept.text, threads=(thread_id,))
    says = f"“{note.title}” is among your notes. Only you see it, and nothing was posted."
    remarks = kept.remarks + pictures.remarks
    reply.answer(says + remarks, threads=(thread_id,), left_out=kept.left_out)
    return "Kept as a private note.", None


def _title_and_text(written: str) -> tuple[str, str]:
    """A first line that is too long for a title gives its first words, and stays in the text."""
    first, _, rest = written.strip().partition("\n")
    if len(first) <= _LONGEST_TITLE:
        return first, rest
    return " ".join(first.split()[:_WORDS_IN_A_TITLE])[:_LONGEST_TITLE] + "…", written
