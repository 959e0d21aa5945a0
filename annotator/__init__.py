"""tlinker: annotate time in text automatically, correct it by hand.

The names in `__all__` are the public interface. Every subpackage is internal and may change. The examples in the
docstrings assume `import annotator`, and read the sample stories in the folder `annotator.SAMPLE_CORPUS`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from annotator.errors import InputError, ModelError, OutputError, TlinkerError, WorkspaceError
from annotator.resources import SAMPLE_CORPUS
from annotator.timeml.document import Document, Mention
from annotator.timeml.graph import Conflict
from annotator.timeml.links import Link, Origin
from annotator.timeml.scheme import Scheme

if TYPE_CHECKING:
    from annotator.api import (
        Drawing,
        Explanation,
        Graph,
        LinkModel,
        Repair,
        agreement,
        check,
        graph,
        links_frame,
        load_scheme,
        propose,
        read,
        read_corpus,
        score,
        spans_frame,
        tag,
        with_links,
        without_links,
        write,
        write_corpus,
    )

__all__ = [
    "SAMPLE_CORPUS",
    "Conflict",
    "Document",
    "Drawing",
    "Explanation",
    "Graph",
    "InputError",
    "Link",
    "LinkModel",
    "Mention",
    "ModelError",
    "Origin",
    "OutputError",
    "Repair",
    "Scheme",
    "TlinkerError",
    "WorkspaceError",
    "agreement",
    "check",
    "graph",
    "links_frame",
    "load_scheme",
    "propose",
    "read",
    "read_corpus",
    "score",
    "spans_frame",
    "tag",
    "with_links",
    "without_links",
    "write",
    "write_corpus",
]


def __getattr__(name: str) -> Any:
    # The functions bring in NumPy, which `tlinker --help` and `tlinker check` should not wait for.
    if name in __all__:
        return getattr(import_module("annotator.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    """A notebook completes names from this list, which would otherwise lack those that are not yet imported."""
    return sorted({*globals(), *__all__})
