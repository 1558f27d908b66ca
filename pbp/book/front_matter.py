"""The cover and the cast. They are made after the story, which shows who is in it."""

import re
from typing import NamedTuple

from markupsafe import Markup

from pbp.book.manuscript import Entry, Manuscript
from pbp.characters import characters
from pbp.characters.sheets import portraits_in
from pbp.common.words import listing
from pbp.store.tables.games import GM
from pbp.writing.prose import render
from pbp.writing.spoilers import veiled_html

_FIRST_PARAGRAPH = re.compile(r"<p>.{1,900}?</p>", re.S)
_MOST_NAMED = 12


class Role(NamedTuple):
    name: str
    portrait: str | None
    player: str
    """Empty for an NPC."""
    about: Markup


class FrontMatter(NamedTuple):
    title: str
    campaign: str
    """Its title, if the book is only a part of it."""
    banner: str | None
    gms: list[str]
    players: list[str]
    about: Markup
    cast: list[Role]
    contents: list[Entry]
    secrets_of: str
    """Whose secrets it holds, if anyone's."""

    @property
    def credits(self) -> list[str]:
        """For a cover, which has room for only so many."""
        players = self.players
        if len(players) > _MOST_NAMED:
            players = [*players[: _MOST_NAMED - 1], "others"]
        lines = (("Played by", players), ("Run by", self.gms))
        return [f"{words} {listing(names)}" for words, names in lines if names]


def front_matter(manuscript: Manuscript) -> FrontMatter:
    edition = manuscript.edition
    seat, game = edition.reader, edition.reader.game
    wrote = [each for each in seat.members if each.name in manuscript.writers]
    gms = [each.name for each in wrote if each.role == GM] or [each.name for each in seat.gms]
    about = veiled_html(render(game.about)) if edition.is_whole else ""
    return FrontMatter(
        edition.title,
        "" if edition.is_whole else game.title,
        manuscript.picture_at(game.banner),
        gms,
        list(dict.fromkeys(each.name for each in wrote if each.role != GM)),
        manuscript.typesetter.set(about),
        _cast(manuscript),
        [each._replace(scenes=[*each.scenes]) for each in manuscript.contents],
        seat.member.name if seat.member else "",
    )


def _cast(manuscript: Manuscript) -> list[Role]:
    """The PCs first. An NPC whose sheet is hidden has what its posts show: a name and a face."""
    seat, unlisted = manuscript.edition.reader, dict(manuscript.speakers)
    roles = []
    for each in characters.profiles(seat):
        has_spoken = unlisted.pop(each.id, None) is not None
        has_fought = any(fight.thread.id in manuscript.scenes for fight in each.fights)
        if has_spoken or has_fought or manuscript.edition.is_whole:
            opening = _FIRST_PARAGRAPH.match(veiled_html(render(each.sheet.notes)))
            about = manuscript.typesetter.set(opening[0] if opening else "")
            player = seat.names.get(each.player, "") if each.player and not each.npc else ""
            roles.append(Role(each.sheet.name, manuscript.picture_at(each.portrait), player, about))
    portraits = portraits_in(seat.game.portraits)
    roles += [
        Role(name, manuscript.picture_at(portraits.get(character)), "", Markup())
        for character, name in unlisted.items()
    ]
    return sorted(roles, key=lambda role: not role.player)
