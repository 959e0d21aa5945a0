"""A short history whose times count from each other, and ways to edit and compare those times by their words."""

from datetime import date
from functools import cache

from annotator.correction.span_attributes import TaggerDescriber
from annotator.editing.draft import Draft
from annotator.editing.edits import Action
from annotator.formats.inputs import from_text
from annotator.workflows.tagging import as_if_read, tag_document
from tests.support.documents import do

# Model-written.
HISTORY = (
    "The siege began on 2 June 1781. The walls fell three days later. The town surrendered the next day. "
    "A treaty was signed on 9 May 1790, and the army left two days later. The museum opened yesterday."
)
DAY = date(2024, 3, 13)


@cache
def tagged_story(text=HISTORY, day=DAY):
    return as_if_read(tag_document(from_text(text, "story", day).read(), "linear")[0])


def new_draft(text=HISTORY, day=DAY):
    return Draft(tagged_story(text, day))


def key_of(draft, words):
    return next(key for key, mention in draft.document.mentions.items() if mention.text == words)


def edit(draft, action, words=None, **fields):
    """Carry out a request with the real rules. `words` name its span."""
    about = {"span": key_of(draft, words)} if words else {}
    return do(draft, action, TaggerDescriber("linear"), **about, **fields)


def correct(draft, words, **attributes):
    return edit(draft, Action.CHANGE_SPAN, words, attributes=attributes)


def times(document):
    """Map the words of each time to its value and the words of its anchor. A dangling anchor raises a KeyError."""
    mentions, own_date = document.mentions, document.creation_time

    def anchor_words(anchor):
        return anchor and ("DCT" if mentions[anchor] is own_date else mentions[anchor].text)

    return {
        time.text: (time.attributes["value"], anchor_words(time.attributes.get("anchorTimeID")))
        for time in mentions.values()
        if "tid" in time.attributes and time is not own_date
    }
