"""Keeping a flood of posts from becoming a flood of mail, by merging it or putting it off."""

from collections import Counter, defaultdict
from collections.abc import Hashable

from pbp import limits
from pbp.common import clock
from pbp.notify.kinds import CAN_WAIT, KINDS, ONLY_POSTS
from pbp.store.locks import writing
from pbp.store.prebuilt_queries import first
from pbp.store.tables.games import Member
from pbp.store.tables.schedule import Notice
from pbp.store.tables.threads import posts_between
from pbp.threads.visibility import whisper_members

MOST_MAILS_OF_POSTS = 3
_WHISPERS_IN_A_MAIL = 300_000
"""Characters, as they are stored."""


class Bundling:
    """Says which notices share a mail, by giving them the same key."""

    def __init__(self, notices: list[Notice]) -> None:
        self._rounded_up = _rounded_up(notices)
        self._whispered: Counter[Hashable] = Counter()

    def key_of(self, notice: Notice) -> Hashable:
        if notice.kind == "whisper":
            return self._conversation(notice)
        if KINDS[notice.kind].travels_alone:
            return notice.id
        # A plain reply can go to only one thread, so each thread has its own mail.
        about = (notice.account_id, notice.thread_id)
        return (notice.account_id,) if about in self._rounded_up else about

    def _conversation(self, notice: Notice) -> Hashable:
        """Only whispers among the same people, so that a reply goes to just those."""
        post = first(posts_between(notice.thread_id or 0, notice.post, notice.post))
        if not post:
            return notice.id
        among = (
            notice.account_id,
            notice.thread_id,
            tuple(whisper_members(post, notice.member_id)),
        )
        self._whispered[among] += len(post.parts)
        return among, self._whispered[among] // _WHISPERS_IN_A_MAIL


def _rounded_up(notices: list[Notice]) -> set[tuple[int | None, int | None]]:
    """Accounts and threads whose news shares a mail: it asks nothing, and is a digest or a pile."""
    news = [each for each in notices if not KINDS[each.kind].travels_alone]
    asking = {(each.account_id, each.thread_id) for each in news if each.kind not in ONLY_POSTS}
    quiet: dict[int | None, dict[int | None, Notice]] = defaultdict(dict)
    for each in news:
        if (each.account_id, each.thread_id) not in asking:
            quiet[each.account_id][each.thread_id] = each
    return {
        (account_id, thread_id)
        for account_id, threads in quiet.items()
        for thread_id, notice in threads.items()
        if len(threads) > MOST_MAILS_OF_POSTS or (len(threads) > 1 and _is_digested(notice))
    }


def _is_digested(notice: Notice) -> bool:
    member = Member.find(notice.member_id)
    return bool(member and member.mail == "digest")


def put_off_if_too_many(bundle: list[Notice]) -> bool:
    """Notices that are put off fall due together, and so are merged into one mail."""
    try:
        if all(notice.kind in CAN_WAIT for notice in bundle):
            limits.count(limits.MAIL_OUT, bundle[0].account_id)
    except limits.OverLimit as over:
        waiting = Notice.update(due_at=clock.now() + over.wait, is_leased=False)
        with writing():
            waiting.where(Notice.id.in_([notice.id for notice in bundle])).execute()
        return True
    return False
