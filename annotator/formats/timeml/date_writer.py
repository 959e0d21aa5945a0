"""Where a file holds the document's date, and what stands there while the date is unknown."""

from collections.abc import Container, Mapping
from html import escape
from itertools import count

from annotator.formats.timeml.splicing import Splicer
from annotator.timeml.attributes import date_attributes
from annotator.timeml.document import Document
from annotator.timeml.markup import Element, Markup
from annotator.timeml.segments import is_from_plain_text

_UNKNOWN = date_attributes(None)


def add_date(splicer: Splicer, attributes: Mapping[str, str]) -> None:
    """Write the TIMEX3 of a document that had no date, in a place that the file's layout allows."""
    markup, root = splicer.markup, splicer.markup.root
    time = splicer.element("TIMEX3", attributes, escape(attributes["value"]))
    if placeholder := unknown_date(markup):
        splicer.replace(placeholder, time)
    elif holders := markup.named("DCT"):
        splicer.prepend(holders[0], time)
    elif story := _story(markup):
        splicer.splice(story.first_byte, story.first_byte, splicer.element("DCT", {}, time) + splicer.newline)
    else:
        # Only TempEval-3's layout has a DCT. Here, any words in the tag would become part of the story.
        splicer.prepend(root, splicer.tag("TIMEX3", attributes))


def lacks_dct(document: Document) -> bool:
    """Whether it was made from plain text, and has neither a date nor a DCT.

    TempEval-3's scorer refuses a whole folder unless each file has one DCT that holds one TIMEX3.
    """
    markup = document.markup
    return not document.creation_time and not markup.named("DCT") and is_from_plain_text(markup)


def add_unknown_date(splicer: Splicer, taken: Container[str]) -> None:
    """It covers no text, so no offset changes. `taken` are the ids that are in use."""
    identifier = next(f"t{number}" for number in count() if f"t{number}" not in taken)
    dct = splicer.element("DCT", {}, splicer.tag("TIMEX3", {"tid": identifier, **_UNKNOWN}))
    if story := _story(splicer.markup):
        splicer.splice(story.first_byte, story.first_byte, dct)


def unknown_date(markup: Markup) -> Element | None:
    """The TIMEX3 that `add_unknown_date` wrote, unless another tool has filled it in or pointed at it."""
    time = next((time for time in markup.named("TIMEX3") if time.inside("DCT")), None)
    if time is None or time.attributes.get("value") != _UNKNOWN["value"] or not is_from_plain_text(markup):
        return None
    others = (element for element in markup.elements if element is not time)
    is_used = any(time.attributes.get("tid") in element.attributes.values() for element in others)
    return None if is_used else time


def _story(markup: Markup) -> Element | None:
    return next((text for text in markup.named("TEXT") if text.parent is markup.root), None)
