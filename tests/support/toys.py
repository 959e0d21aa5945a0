"""Installing the toy link model, and a toy tagger, as another package would: by entry points."""

import os
import re

from annotator.learning.folders import Manifest, ModelFolder
from annotator.resources import PACKAGE
from annotator.timeml.links import Origin
from annotator.timeml.markables import Kind, Markable
from tests.support import toy_model

ENTRY_POINTS = """
[tlinker.link_models]
text-order = tests.support.toy_model:load
broken = tests.support.no_such_module:load

[tlinker.taggers]
patterns = tests.support.toys:PatternTagger
"""
_PATTERNS = {Kind.TIME: r"\w+day", Kind.EVENT: r"[a-z]+ed(?: off)?|said|aboard", Kind.SIGNAL: "on"}


class PatternTagger:
    def __init__(self, _folder):
        self.pattern = re.compile(
            "|".join(rf"\b(?P<{kind.name}>{part})\b" for kind, part in _PATTERNS.items())
        )

    def tag(self, document, sentences):
        attributes = {
            "TIME": {"type": "DATE", "value": "XXXX-XX-XX"},
            "EVENT": self.describe_event(sentences, 0, 0),
            "SIGNAL": {},
        }
        return [
            Markable(Kind[found.lastgroup], *found.span(), attributes[found.lastgroup], Origin.PROPOSED)
            for found in self.pattern.finditer(document.text, *document.body)
        ]

    def describe_event(self, sentences, start, end):
        return {"class": "STATE", "tense": "PAST"}


def install_toys(folder, monkeypatch):
    """Make both kinds known to this process and its children, and return a model's folder that has both."""
    package = folder / "site" / "toys-1.0.dist-info"
    package.mkdir(parents=True)
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: toys\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text(ENTRY_POINTS)
    monkeypatch.syspath_prepend(package.parent)
    monkeypatch.setenv("PYTHONPATH", f"{package.parent}{os.pathsep}{PACKAGE.parent}", prepend=os.pathsep)
    ModelFolder(folder / "toy" / "tagger").write_manifest(Manifest("patterns", 1, "", [], "", 0))
    return toy_model.save(folder / "toy")
