"""Telling a document that came with another model's predictions, which then take the place of our proposals."""

from annotator.editing.changes import bring_back
from annotator.editing.draft import Draft
from annotator.learning.shipped import shipped_models
from annotator.timeml.links import Origin
from annotator.workspace.rounds import round_number

_UNNAMED = "an unnamed model"


def predicting_models(draft: Draft) -> list[str]:
    """Return the names of the models, other than tlinker's own, that proposed links in the draft's file.

    They count after their last proposal is answered, but not while the file's links are set aside.
    """
    names = {link.model for link in draft.document.links.values() if link.origin is Origin.PROPOSED}
    others = sorted(name or _UNNAMED for name in names if not _is_ours(name or ""))
    return [] if others and bring_back(draft) else others


def _is_ours(name: str) -> bool:
    return name in shipped_models() or round_number(name) is not None
