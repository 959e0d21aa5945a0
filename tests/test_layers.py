"""The rules between packages that import-linter cannot express."""

import ast
import subprocess
import sys

import pytest

from annotator.resources import PACKAGE
from annotator.workspace.people import People, Role
from annotator.workspace.store import Workspace
from tests.support.documents import store, story

# These name an Access or an Editor, which may write for a screen.
ALLOWED_RECEIVERS = {"access", "access()", "access.as_lead()", "editor()", "manager"}
FIRST_SCREEN = """
import sys
from streamlit.testing.v1 import AppTest
from annotator.app import session, streamlit_app
from annotator.cli import main

admitted = session.admitted
session.admitted = lambda cookies, local: admitted({}, local=True)
page = AppTest.from_string("from annotator.app.navigation import run; run()", default_timeout=120).run()
assert [heading.value for heading in page.subheader] == ["Documents"] and not page.exception, page.exception
print(*(name for name in sys.modules if name.startswith(("annotator.team", "annotator.app.team"))))
"""


def calls(tree):
    """Yield the receiver and the name of each call. A plain function's receiver is empty."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=ast.Attribute(value=receiver, attr=name)):
                yield ast.unparse(receiver), name
            case ast.Call(func=ast.Name(id=name)):
                yield "", name


def writers():
    """Find the workspace's functions that begin a write, by themselves or through another of them."""
    functions = [
        node
        for path in (PACKAGE / "workspace").glob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.FunctionDef) and node.name != "__init__"
    ]
    found = {"writing"}
    while new := {f.name for f in functions if any(name in found for _, name in calls(f))} - found:
        found |= new
    return found


def writes_in(source, writing):
    tree = ast.parse(source)
    from_workflows = {
        alias.name
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and not node.module.startswith("annotator.workspace")
        for alias in node.names
    }
    return [
        f"{receiver}.{name}"
        for receiver, name in calls(tree)
        if name in writing
        and receiver not in ALLOWED_RECEIVERS
        and (receiver or name).partition("(")[0] not in from_workflows - {"editor", "access", "open_studies"}
    ]


def test_no_screen_writes_to_storage():
    writing = writers()
    paths = [*(PACKAGE / "app").rglob("*.py"), *(PACKAGE / "protocol").rglob("*.py")]
    found = {path.name: writes for path in paths if (writes := writes_in(path.read_text("utf-8"), writing))}
    assert not found


@pytest.mark.parametrize(
    "source",
    [
        "from annotator.app.session import editor; editor().workspace.change_settings(model='')",
        "from annotator.app.study.shared import open_studies; open_studies().rename(study, 'new')",
        "from annotator.workspace.people import People; People(database).revoke(person)",
        "from annotator.workspace.doubts import note_doubt; note_doubt(workspace, model, doubt)",
    ],
)
def test_a_write_from_a_screen_would_be_found(source):
    assert writes_in(source, writers())


@pytest.mark.slow
@pytest.mark.parametrize("has_team", [False, True])
def test_the_team_is_imported_only_when_there_is_one(tmp_path, monkeypatch, has_team):
    workspace = Workspace(tmp_path)
    workspace.change_settings(model="")
    store(workspace, story())
    if has_team:
        People(workspace.database).add("Ana", Role.ANNOTATOR)
    workspace.close()
    monkeypatch.setenv("TLINKER_WORKSPACE", str(tmp_path))
    shown = subprocess.run([sys.executable, "-c", FIRST_SCREEN], capture_output=True, text=True)
    assert shown.returncode == 0, shown.stderr
    assert bool(shown.stdout.split()) == has_team, shown.stdout
