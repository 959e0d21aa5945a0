"""A lab's own model, written against the public protocol, and installing it as its package would."""

import os

import pytest

from annotator.learning import installed
from annotator.learning.installed import installed_models
from annotator.resources import PACKAGE

ENTRY_POINTS = """
[tlinker.models]
lab-class = tests.support.lab_model:FirstIncludesSecond
lab-object = tests.support.lab_model:MODEL
lab-function = tests.support.lab_model:load
lab-broken = no_such_module:Model
linear = tests.support.lab_model:MODEL
"""


class FirstIncludesSecond:
    def predict(self, document, pairs):
        return [
            {"INCLUDES": 0.75, "BEFORE": 0.25} if (a.id, b.id) == ("ei1", "ei2") else {} for a, b in pairs
        ]


MODEL = FirstIncludesSecond()


def load():
    return MODEL


@pytest.fixture
def installed_lab(tmp_path, monkeypatch):
    """Make the models known to this process and its children, and then forget them."""
    package = tmp_path / "site" / "lab-1.0.dist-info"
    package.mkdir(parents=True)
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: lab\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text(ENTRY_POINTS)
    monkeypatch.syspath_prepend(package.parent)
    monkeypatch.setenv("PYTHONPATH", f"{package.parent}{os.pathsep}{PACKAGE.parent}", prepend=os.pathsep)
    monkeypatch.setattr(installed, "user_cache_path", lambda _: tmp_path / "cache")
    installed_models.cache_clear()
    yield
    installed_models.cache_clear()
