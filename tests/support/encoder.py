"""Fixtures for tests that need the `encoder` extra, or that hold with and without it."""

import os

import pytest

from annotator.nlp import encoder


@pytest.fixture
def _extra():
    require_extra()


def require_extra():
    if not encoder.is_installed():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "the encoder extra is not installed; run `make encoder`"
        )


@pytest.fixture(params=["compact", "linear", "encoder"])
def model(request):
    if request.param == "encoder":
        request.getfixturevalue("_extra")
    return request.param
