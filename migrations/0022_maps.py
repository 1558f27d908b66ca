"""A map belongs to its scene, and has a history. It was a Wheel's grid and tokens."""

import json
from typing import Any

from peewee import BigAutoField, Database, ForeignKeyField, IntegerField, Model, TextField

Json = dict[str, Any]


class Thread(Model):
    """Only for the key to point at."""

    id = BigAutoField()


class MapVersion(Model):
    id = BigAutoField()
    thread = ForeignKeyField(Thread, on_delete="CASCADE", index=False)
    post = IntegerField()
    began = IntegerField(null=True)
    depth = IntegerField()
    patch = TextField()

    class Meta:
        legacy_table_names = False
        indexes = ((("thread", "post"), True),)


def up(migrator: Any, db: Database) -> None:
    with db.bind_ctx([MapVersion]):
        db.create_tables([MapVersion])
        find = f"SELECT id, version, scene FROM thread WHERE scene LIKE {db.param}"
        for thread, version, stored in db.execute_sql(find, ('%"grid"%',)).fetchall():
            scene = json.loads(stored)
            if not (its_map := _map_of(scene.get("fight"))):
                continue
            its_map["shown"] = version
            _store(db, "thread", "scene", thread, scene | {"map": its_map})
            _let_steps_move_tokens_back(db, thread)
            if scene["fight"].get("status"):  # It has begun.
                patch = json.dumps(_from_nothing(its_map))
                MapVersion.create(thread=thread, post=version, began=0, depth=0, patch=patch)


def _map_of(fight: Json | None) -> Json | None:
    if not (fight and (grid := fight["setup"].get("wheel", {}).get("grid"))):
        return None
    terrain = {kind: " ".join(grid.get(kind, ())) for kind in ("slow", "opposed", "blocked")}
    tokens = sorted(_tokens(fight), key=lambda each: (each["npc"], each["name"].casefold()))
    return {"size": grid["size"], "tails": grid.get("tails", 1), **terrain, "tokens": tokens}


def _tokens(fight: Json) -> list[Json]:
    fighters = fight["setup"].get("fighter", ())
    starts = {each["name"]: each.get("at") for each in fighters}
    squares = fight["wheel"].get("tokens", {}) if "wheel" in fight else starts
    return [
        {"name": each["name"], "square": squares[each["name"]], "npc": each.get("npc", False)}
        for each in fighters
        if squares.get(each["name"])
    ]


def _from_nothing(its_map: Json) -> Json:
    terrain = {kind: its_map[kind] for kind in ("slow", "opposed", "blocked")}
    bare = {key: its_map[key] for key in ("size", "tails", "shown")}
    return {"bare": bare, "added": terrain, "placed": its_map["tokens"]}


def _let_steps_move_tokens_back(db: Database, thread: int) -> None:
    """An undo put the tokens back with the fight. Now each step that may have moved one says so."""
    find = f"SELECT id, step FROM record WHERE thread_id = {db.param} AND step IS NOT NULL"
    for record, stored in db.execute_sql(find, (thread,)).fetchall():
        step = json.loads(stored)
        if not _map_of(before := step.get("before")):
            continue
        if step.get("verbs") and not {"move", "amend"} & set(step["verbs"]):
            continue
        placed = _tokens(before)
        unplaced = {each["name"] for each in before["setup"]["fighter"]}
        unplaced -= {each["name"] for each in placed}
        back = {"placed": placed, "taken_off": [f"name {name}" for name in sorted(unplaced)]}
        changes = [*step.get("changes", ()), {"type": "MapEdited", "back": back}]
        _store(db, "record", "step", record, step | {"changes": changes})


def _store(db: Database, table: str, column: str, id: int, value: Json) -> None:
    update = f"UPDATE {table} SET {column} = {db.param} WHERE id = {db.param}"
    db.execute_sql(update, (json.dumps(value, ensure_ascii=False, separators=(",", ":")), id))
