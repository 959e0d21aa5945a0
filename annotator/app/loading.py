"""Importing the screens in the background, while the browser loads Streamlit's own code."""

import importlib
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from types import ModuleType


@cache
def screens() -> Future[ModuleType]:
    """Start the import on the first call.

    Wait for the result before importing any screen: two threads that import one library at once can fail.
    """
    return ThreadPoolExecutor(1, "loading").submit(_import_screens)


def _import_screens() -> ModuleType:
    importlib.import_module("annotator.app.exchange")
    return importlib.import_module("annotator.app.navigation")
