"""The core of the correction screen in Firefox. These are other files' tests, which run there in Chromium."""

import os

import pytest

from tests.app.conftest import App
from tests.app.test_chronology import pane, under_a_date_by_keys  # noqa: F401
from tests.app.test_correcting import (  # noqa: F401
    chain,
    test_clicking_two_mentions_links_them_and_clicking_an_edge_changes_or_deletes_it,
    test_undo_goes_back_to_the_question_and_redo_answers_it_again,
)
from tests.app.test_reasoning import test_a_clash_is_marked_beforehand_explained_and_repaired_in_a_click  # noqa: F401
from tests.app.test_saving import (  # noqa: F401
    test_keys_pressed_while_the_server_is_dead_arrive_once_after_a_reload,
    test_thirty_keys_in_three_seconds_land_on_the_pairs_that_were_on_screen,
)
from tests.app.test_spans import test_a_pasted_story_is_corrected_linked_and_exported  # noqa: F401
from tests.support.browser import find_firefox, firefox


@pytest.fixture(scope="module")
def browser():
    if not find_firefox():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "no Firefox; install it or set TLINKER_FIREFOX"
        )
    with firefox() as launched:
        yield launched


@pytest.fixture(scope="module")
def _shared_app(browser, tmp_path_factory):
    """The workspace of the Chromium tests would know a pasted story from their run."""
    with App(tmp_path_factory.mktemp("firefox")) as app:
        yield app


def test_an_event_is_moved_in_the_chronology(pane):  # noqa: F811
    """It is moved by keys, because WebDriver cannot start a drag in Firefox."""
    expected = under_a_date_by_keys(pane)
    assert pane.exported() == sorted(expected)
