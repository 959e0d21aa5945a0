"""Commands that tlinker prints for a user to paste into a shell."""

import shlex
import subprocess
import sys
from collections.abc import Sequence


def command_line(words: Sequence[str]) -> str:
    """Quote the words for this system's shell. Windows would take single quotes as part of a word."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
