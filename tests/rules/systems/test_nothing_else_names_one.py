"""Outside its own folder, no code, template, script or style names a system or its moves."""

import ast
import re
from pathlib import Path

import pytest

from pbp.folders import SYSTEM_FOLDERS, TEMPLATES
from pbp.rules.systems import SYSTEMS
from pbp.rules.verbs.catalogue import VERBS

PACKAGE = SYSTEM_FOLDERS.parents[1]
# "pool" and "hurt" are also fields of every fighter, and "round" a function in dice notation.
ALSO_A_WORD = {"pool", "hurt", "round"}


def outside(root, *suffixes):
    files = (each for each in root.rglob("*") if each.suffix in suffixes)
    return sorted(each for each in files if SYSTEM_FOLDERS not in each.parents)


def verbs_of(system):
    return {verb for verb, move in system.play.moves.items() if VERBS[verb] is move}


def strings_in(file):
    nodes = ast.walk(ast.parse(file.read_text("utf-8")))
    return {node.value for node in nodes if isinstance(node, ast.Constant)}


def code_of(file):
    """A comment in Python may give a system's move as an example."""
    text = file.read_text("utf-8")
    return re.sub(r'""".*?"""|# [^\n]*', "", text, flags=re.S) if file.suffix == ".py" else text


@pytest.mark.parametrize("system", SYSTEMS.values(), ids=SYSTEMS)
def test_no_text_names_it(system):
    patterns = [re.escape(system.title.split(" ", 1)[1])]
    patterns += [rf"/{verb}" for verb in verbs_of(system)]
    patterns += [] if system.name in ALSO_A_WORD else [system.name]
    named = re.compile(rf"(?<![a-z])(?:{'|'.join(patterns)})\b", re.I)
    files = [*outside(PACKAGE, ".py", ".js", ".css"), *outside(TEMPLATES, ".html", ".txt")]
    found = [(each.name, named.findall(code_of(each))) for each in files]
    assert [each for each in found if each[1]] == []


@pytest.mark.parametrize("system", SYSTEMS.values(), ids=SYSTEMS)
def test_the_rules_test_for_none_of_its_verbs_or_duties(system):
    own = (verbs_of(system) | {kind.name for kind in system.play.duty_kinds}) - ALSO_A_WORD
    files = outside(Path(PACKAGE, "rules"), ".py")
    assert {each.name: strings_in(each) & own for each in files if strings_in(each) & own} == {}
