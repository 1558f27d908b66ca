"""Who is told of a post, apart from those whom it leaves awaited."""

from pbp.notify import outbox
from pbp.notify.waits import person_of, takes_part
from pbp.rules.posting import Posting
from pbp.rules.state import Scene
from pbp.store.people import GM, Member
from pbp.store.threads import Thread


def spread_news(thread: Thread, before: Scene, posting: Posting, members: list[Member]) -> None:
    if thread.status == "setup":
        return
    others = [each for each in members if takes_part(each) and each.id != posting.poster.id]
    if thread.status == "over" and before.fight and before.fight.status != "over":
        outbox.tell(others, "over", thread)
    if posting.scene.pause and not before.pause:
        outbox.tell([each for each in others if each.role == GM], "paused", thread)
    skipped = [each for each in others if any(map(person_of(each).runs, posting.skipped))]
    outbox.tell(skipped, "skipped", thread)
    if posting.whispered_to:
        hearers = [each for each in others if each.id in posting.whispered_to or each.role == GM]
        outbox.tell(hearers, "whisper", thread, posting.poster.name)
