"""Keeping the English models away from other languages.

Every kind of model that comes with tlinker reads English. A model that another package adds is given any text.
"""

from contextlib import suppress

from annotator.errors import ModelError
from annotator.learning.folders import ModelFolder
from annotator.learning.installed import INSTALLED
from annotator.learning.shipped import DEFAULT_MODEL, ROUND, TAGGER, adjusted_model, find_model
from annotator.timeml.document import Document
from annotator.timeml.language import foreign_language


def unlinkable_language(document: Document, model: str) -> str | None:
    """Return the document's language if that keeps the link model of this name or folder from reading it."""
    language = foreign_language(document)
    return language if language and links_only_english(model) else None


def untaggable_language(document: Document, model: str) -> str | None:
    """Return the document's language if that keeps the model's tagger from reading it."""
    language = foreign_language(document)
    return language if language and _tags_only_english(model) else None


def links_only_english(model: str) -> bool:
    """Tell whether a link model is of one of tlinker's own kinds. One that cannot be read counts as such."""
    # Importing an English corpus must not have to load the models' code.
    from annotator.proposals.registry import LINK_MODELS

    with suppress(ModelError, OSError):
        kind = _start_of(model).manifest().kind
        return kind != INSTALLED and kind in LINK_MODELS.built_in
    return True


def _tags_only_english(model: str) -> bool:
    from annotator.tagging.registry import TAGGERS

    with suppress(ModelError, OSError):
        folder = _start_of(model)
        own = ModelFolder(folder.path / TAGGER)
        kind = (own if own.path.is_dir() else folder).manifest().kind
        return kind in TAGGERS.built_in or not TAGGERS.knows(kind)
    return True


def _start_of(model: str) -> ModelFolder:
    """A round reads what the model that it adjusts reads."""
    folder = find_model(model or DEFAULT_MODEL)
    return _start_of(adjusted_model(folder)) if folder.manifest().kind == ROUND else folder
