"""Fights for tests to play, post by post."""

from datetime import date

from pbp.rules.cast import CLOCK
from pbp.rules.fight.summary import summary
from pbp.rules.memory_thread import MemoryThread, scripted
from pbp.rules.setup.fight_file import read_fight_file
from pbp.rules.systems import SYSTEMS

TODAY = date(2027, 3, 1)
PAIR = 'fighter = [{name = "Mira", skills = {Athletics = 3}}, {name = "Ruel", pool = 2}]\n'
CREW = """fighter = [
    {name = "Mira", side = "Crew"},
    {name = "Old Tomás", side = "Crew"},
    {name = "Sable", npc = true},
]
"""


class Game(MemoryThread):
    def __init__(self, rules, fighters=PAIR, opening=range(20, 0, -1)):
        super().__init__(read_fight_file((fighters + rules).encode()).setup, TODAY)
        self.open(scripted(opening, 0))

    def says(self, by, text, *faces, **how):
        entry = self.post(by, text, scripted(faces, len(self.entries) + 1), **how)
        assert entry.refusal is None, entry.refusal
        return "\n".join(map(str, entry.events))

    def refuses(self, by, text, **how):
        """The reason for a refusal, which drew no die and changed nothing."""
        before = self.scene
        entry = self.post(by, text, scripted((), len(self.entries) + 1), **how)
        assert entry.refusal
        assert self.scene == before
        return entry.refusal

    def deadline(self, names, *faces):
        return self.says(CLOCK.name, f"/skip {names}", *faces, poster=CLOCK)

    def gambles(self):
        return SYSTEMS["duel"].display.tally(self.standing_events())["gambles"]

    def __getitem__(self, key):
        return summary(self.fight, self.map)[key]


def gamble_owed(rules=""):
    """A duel in which Mira has stated a fact, and Ruel owes a gamble."""
    game = Game(f"[duel]\n{rules}")
    game.says("Mira", "/fact I hold the stair.")
    return game
