import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# No test may reach the database in which someone keeps their work.
os.environ.pop("TLINKER_DATABASE", None)
# With the default, every few tests pause to look for garbage among the libraries' million objects.
gc.set_threshold(50_000)

ROOT = Path(__file__).resolve().parent.parent
SLOW_FIXTURES = {"_chromium_is_installed", "data", "postgres", "_extra", "tiny_base"}
# A test or a fixture that is given one of these asks for a slow fixture only once it runs.
SLOW_PARAMETERS = {"postgres", "encoder"}


def pytest_itemcollected(item):
    """Mark as slow every test that uses the browser, the corpora, PostgreSQL or the encoder."""
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    words = {parameter for parameter in parameters if isinstance(parameter, str)}
    if SLOW_FIXTURES.intersection(item.fixturenames) or SLOW_PARAMETERS & words:
        item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def data():
    """The folder of corpora, which may not be shipped with the project."""
    folder = Path(os.environ.get("TLINKER_DATA", ROOT.parent / "shared" / "data")).resolve()
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no corpora at {folder}; set TLINKER_DATA")
    return folder


pytest_plugins = [
    "tests.support.command",
    "tests.support.database",
    "tests.support.encoder",
    "tests.support.tuned",
]
