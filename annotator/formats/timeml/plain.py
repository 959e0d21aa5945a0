"""A story in plain text as an untagged TimeML document, in the style of TempEval-3's raw input."""

import json
import re
from collections.abc import Mapping, Sequence
from xml.sax.saxutils import escape

from annotator.formats.stories import Story
from annotator.timeml.attributes import date_attributes
from annotator.timeml.document import Document
from annotator.timeml.markables import Kind
from annotator.timeml.segments import FROM_PLAIN_TEXT
from annotator.timeml.wording import count

_ELEMENTS = {Kind.EVENT: "EVENT", Kind.TIME: "TIMEX3"}
_IN_VALUE = str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def as_timeml(story: Story) -> bytes:
    """Write a story as TimeML. Its TEXT is exactly the story, except for characters that XML cannot hold."""
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        "<TimeML>",
        f"<!-- {FROM_PLAIN_TEXT} -->",
        f"<DOCID>{as_content(story.id)}</DOCID>",
    ]
    if story.date:
        attributes = " ".join(f'{name}="{value}"' for name, value in date_attributes(story.date).items())
        lines.append(f'<DCT><TIMEX3 tid="t0" {attributes}>{story.date}</TIMEX3></DCT>')
    if story.title:
        lines.append(f"<TITLE>{as_content(story.title)}</TITLE>")
    if replaced := replaced_characters(story.text):
        lines.append(f"<!-- tlinker-replaced {json.dumps(replaced)} -->")
    return "\n".join([*lines, f"<TEXT>{as_content(story.text)}</TEXT>", "</TimeML>", ""]).encode()


def replacement_notes(story: Story) -> tuple[str, ...]:
    replaced = replaced_characters(story.text)
    if not replaced:
        return ()
    kinds = ", ".join(sorted(set(replaced.values())))
    return (
        f"A space stands for {count(len(replaced), 'character')} that XML cannot hold ({kinds}). "
        "A comment in the document records what was where.",
    )


def undated_caution(number: int) -> str:
    stories = "1 story has" if number == 1 else f"{number:,} stories have"
    return f"{stories} no date, so relative times such as “yesterday” stay unresolved."


def kinds_in(document: Document) -> set[Kind]:
    """Tell whether the story has events, and whether it has times. The document's own date does not count."""
    start, end = document.body
    own_id = document.creation_time.id if document.creation_time else ""
    own_tag = document.tags.get(own_id)
    # A tag without an id is no mention, and a mention that an edit added has no tag.
    places = [
        (kind, tag.start)
        for kind, name in _ELEMENTS.items()
        for tag in document.markup.named(name)
        if tag is not own_tag
    ]
    places += [(mention.kind, mention.start) for key, mention in document.mentions.items() if key != own_id]
    return {kind for kind, place in places if start <= place < end}


def missing_kinds(document: Document) -> tuple[Kind, ...]:
    """Tell whether the story lacks events, times or both. A document without a story lacks neither."""
    present = kinds_in(document)
    has_story = document.text[slice(*document.body)].strip()
    return tuple(kind for kind in _ELEMENTS if has_story and kind not in present)


def is_untagged(document: Document) -> bool:
    """Whether it has a story with no event or time in it, the document's own date aside."""
    return len(missing_kinds(document)) == len(_ELEMENTS)


def unsought_note(kinds: Sequence[Kind]) -> str:
    return f"It has no {' or '.join(f'{kind}s' for kind in kinds)}, and none were looked for."


def unsought_caution(number: int) -> str:
    documents = "1 document has" if number == 1 else f"{number:,} documents have"
    return f"{documents} no events or no times, and none were looked for."


def replaced_characters(text: str) -> dict[int, str]:
    """Name each character that XML cannot hold, by its offset."""
    return {found.start(): f"U+{ord(found[0]):04X}" for found in _NOT_IN_XML.finditer(text)}


def as_content(text: str) -> str:
    """Write text for XML, with a space for each character that it cannot hold."""
    # A parser would turn a bare carriage return into a line feed.
    return escape(_NOT_IN_XML.sub(" ", text), {"\r": "&#13;"})


def as_tag(name: str, attributes: Mapping[str, str], end: str = "/>") -> str:
    """Write an empty element, or with the `end` ">" a start tag."""
    written = "".join(
        f' {key}="{as_content(value).translate(_IN_VALUE)}"' for key, value in attributes.items()
    )
    return f"<{name}{written}{end}"
