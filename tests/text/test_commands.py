import re
import sys

import pytest

from annotator.text.commands import command_line
from tests.conftest import ROOT


@pytest.mark.parametrize(
    ("platform", "expected"),
    [("win32", r'tlinker "C:\My work" D:\corpus'), ("linux", r"tlinker 'C:\My work' 'D:\corpus'")],
)
def test_a_command_is_quoted_for_the_systems_shell(monkeypatch, platform, expected):
    monkeypatch.setattr(sys, "platform", platform)
    assert command_line(["tlinker", r"C:\My work", r"D:\corpus"]) == expected


def test_no_other_printed_command_has_single_quotes():
    sources = [
        path for path in (ROOT / "annotator").rglob("*.py") if path.parts[-2:] != ("text", "commands.py")
    ]
    quoting = re.compile(r"shlex\.(join|quote)|pip install \\?'")
    assert [path.name for path in sources if quoting.search(path.read_text(encoding="utf-8"))] == []
