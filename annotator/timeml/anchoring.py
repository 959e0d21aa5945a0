"""What the incomplete and relative dates of a document are counted from."""

from enum import StrEnum


class Anchoring(StrEnum):
    TEXT = "text"
    """The words around each date decide."""
    DATE = "date"
    """The text is news, so they count from the document's date."""
    STORY = "story"
    """The text tells a past, so they count from the time that it has reached."""
