"""tlinker: annotate time in text automatically, correct it by hand.

The names in `__all__` are the public interface. Every subpackage is internal and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from annotator.errors import InputError, ModelError, OutputError, TlinkerError
from annotator.timeml.document import Document, Mention
from annotator.timeml.graph import Conflict
from annotator.timeml.links import Link, Origin
from annotator.timeml.scheme import Scheme

if TYPE_CHECKING:
    from annotator.api import check, load_scheme, propose, read, tag, write

__all__ = [
    "Conflict",
    "Document",
    "InputError",
    "Link",
    "Mention",
    "ModelError",
    "Origin",
    "OutputError",
    "Scheme",
    "TlinkerError",
    "check",
    "load_scheme",
    "propose",
    "read",
    "tag",
    "write",
]


def __getattr__(name: str) -> Any:
    # The functions bring in NumPy, which `tlinker --help` and `tlinker check` should not wait for.
    if name in __all__:
        return getattr(import_module("annotator.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
