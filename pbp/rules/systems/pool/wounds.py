"""A fighter's wound outside a round: at the start, coming and going, and the GM's correction."""

from pbp.rules.fight.corrections import two_names
from pbp.rules.fight.standings import set_standing
from pbp.rules.posting import Posting
from pbp.rules.state import Fight
from pbp.rules.system_interface.play import Correction, StandingChange
from pbp.rules.systems.pool.state import pool_of, rules_of, set_pool
from pbp.rules.systems.pool.tracks import track_of


def at_the_start(fight: Fight) -> dict[str, int]:
    track = track_of(rules_of(fight))
    return {each.name: track.at(min(each.hurt, track.top - 1)) for each in fight.fighters}


def follow_standing(posting: Posting, name: str, change: StandingChange) -> None:
    pool, track = pool_of(posting.fight), track_of(rules_of(posting.fight))
    benched, orders = dict(pool.benched_wounds), dict(pool.orders)
    wound_on_bench = benched.pop(name, 0)
    if change == "benched":
        benched[name] = pool.wounds[name]
    if change in ("out", "benched"):
        wound = track.at(track.top)
        orders.pop(name, None)
    else:
        wound = {
            "joins": at_the_start(posting.fight)[name],
            "back": track.at(track.top - 1),
            "unbenched": wound_on_bench,
        }[change]
    set_pool(posting, wounds=pool.wounds | {name: wound}, orders=orders, benched_wounds=benched)


def _correct_status(posting: Posting, value: str) -> str:
    fight = posting.fight
    statuses = ["fresh", *(name for name, _ in rules_of(fight).ladder)]
    name, status = two_names(value, (fight.names, "fighter"), (statuses, "status"))
    rung, track = statuses.index(status), track_of(rules_of(fight))
    if rung == track.top or name in fight.taken_out:
        set_standing(posting, name, "out" if rung == track.top else "back")
    pool = pool_of(posting.fight)
    if name in pool.benched_wounds:
        set_pool(posting, benched_wounds=pool.benched_wounds | {name: track.at(rung)})
    else:
        set_pool(posting, wounds=pool.wounds | {name: track.at(rung)})
    return f"{name} is {status}."


CORRECTIONS = {"status": Correction("NAME STATUS", _correct_status)}
