"""Drafts of small model-written stories, for the tests of the taggers."""

import datetime

from annotator.formats.stories import Story
from annotator.formats.timeml.plain import as_timeml
from annotator.formats.timeml.reader import read_document
from annotator.tagging.registry import load_tagger
from annotator.tagging.words import parse_body

DAY = datetime.date(2024, 5, 8)


def untagged(text, day=DAY):
    return read_document(as_timeml(Story(text, "story", day)), "story.tml")


def tagged(text, model="", day=DAY):
    """Each span by its words."""
    document = untagged(text, day)
    found = load_tagger(str(model)).tag(document, parse_body(document))
    return {document.text[span.start : span.end]: span for span in found}
