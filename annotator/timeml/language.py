"""A document's language, and what people are told about one that is not English."""

from functools import lru_cache

from annotator.text.language import other_language
from annotator.text.sentences import Span
from annotator.timeml.document import Document


def foreign_language(document: Document) -> str | None:
    """Return the name of the story's language, or None if it counts as English. The header is not read."""
    return _language_in(document.text, document.body)


@lru_cache(maxsize=8)
def _language_in(text: str, body: Span) -> str | None:
    return other_language(text[slice(*body)])


def foreign_note(language: str) -> str:
    return f"It seems to be in {language}. tlinker's models read only English, so they propose nothing in it."


def foreign_caution(languages: list[str]) -> str:
    """Sum up a batch, given the language of each document that got no proposals."""
    documents = "1 document is" if len(languages) == 1 else f"{len(languages):,} documents are"
    names = ", ".join(sorted(set(languages)))
    return f"{documents} not in English ({names}), so the English models were not used."
