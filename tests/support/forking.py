"""Starting `tlinker` from a process that has already imported its libraries, which saves seconds each time.

tlinker's own modules are still imported afresh.
"""

import multiprocessing
import os
import runpy
import sys

LIBRARIES = [
    "streamlit.web.cli",
    "sqlalchemy",
    "alembic",
    "spacy",
    "networkx",
    "pyvis.network",
    "pandas",
    "altair",
]
CAN_FORK = sys.platform == "linux"


class Forked:
    """This has as much of `subprocess.Popen` as a test's server needs."""

    def __init__(self, words, environment):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(LIBRARIES)
        self._process = context.Process(target=_run, args=(words, environment))
        self._process.start()
        self.pid, self.kill, self.wait = self._process.pid, self._process.kill, self._process.join

    def poll(self):
        return self._process.exitcode


def _run(words, environment):
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    multiprocessing.set_start_method(None, force=True)
    sys.argv = words
    runpy.run_module(words[0], run_name="__main__")
