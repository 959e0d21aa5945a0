"""Turning a stand-off document into TimeML, in the layout of TempEval-3."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise

from annotator.errors import InputError
from annotator.formats.standoff.attributes import OF_INSTANCE
from annotator.formats.standoff.linking import Linker
from annotator.formats.standoff.marking import mark_spans
from annotator.formats.standoff.naming import ELEMENTS, NO_NAMING, Naming, fold, is_thymes
from annotator.formats.standoff.record import MAX_ANNOTATIONS, TOO_MANY, Loss, Lost, Standoff
from annotator.formats.standoff.report import Conversion
from annotator.formats.stories import MAX_STORY_CHARACTERS, TOO_LONG, Story
from annotator.formats.timeml.finished import FINISHED_COMMENT
from annotator.formats.timeml.plain import as_content, as_tag, replaced_characters, replacement_notes
from annotator.formats.timeml.provenance import (
    attributes_comment,
    markables_comment,
    placeholders_comment,
    with_placeholders,
)
from annotator.timeml.attributes import placeholders_for
from annotator.timeml.markables import Kind, Markable, xml_attributes
from annotator.timeml.segments import FROM_PLAIN_TEXT


def convert(record: Standoff, naming: Naming = NO_NAMING, path: str = "") -> tuple[bytes, Conversion]:
    """Return the document's TimeML, and what became of its annotation. Notes for the user are added to `record`.

    The TEXT element holds exactly the record's text, apart from characters that XML cannot hold.

    Raises:
        InputError: the document is past a limit, or its spans do not fit its text. The error calls it `path`.
    """
    if len(record.text) > MAX_STORY_CHARACTERS:
        raise InputError(path, TOO_LONG, line=record.line)
    if len(record.spans) + len(record.relations) > MAX_ANNOTATIONS:
        raise InputError(path, TOO_MANY, line=record.line)
    if not record.text.strip():
        raise InputError(path, "it has no text. Give it some, or delete it.", line=record.line)
    marked = mark_spans(record, naming, path)
    linker = Linker(record, naming, marked)
    links = [line for relation in record.relations if (line := linker.write(relation))]
    everything = {**dict([marked.date] if marked.date else []), **marked.markables}
    placeholders = {key: placeholders_for(span) for key, span in everything.items()}
    in_text = with_placeholders(everything, placeholders)
    date = marked.date and _date_element(marked.date[0], in_text.pop(marked.date[0]), record.date_text)
    replaced = replaced_characters(record.text)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        "<TimeML>",
        "" if record.wrapped else f"<!-- {FROM_PLAIN_TEXT} -->",
        f"<DOCID>{as_content(record.docid or record.id)}</DOCID>",
        date or "",
        f"<TITLE>{as_content(record.title)}</TITLE>" if record.title else "",
        f"<!-- tlinker-replaced {json.dumps(replaced)} -->" if replaced else "",
        _story(record, in_text),
        *_instances(in_text),
        *links,
        markables_comment(everything),
        attributes_comment(everything),
        placeholders_comment(placeholders),
        FINISHED_COMMENT if record.finished else "",
        "</TimeML>\n",
    ]
    record.notes += replacement_notes(Story(record.text))
    names = {name for span in record.spans for name in (span.name, span.layer)} | {
        relation.name for relation in record.relations
    }
    return "\n".join(filter(None, lines)).encode(), Conversion(
        record.tool,
        record.left_out,
        marked.renamed + linker.renamed,
        frozenset(fold(name) for name in names if naming.maps(name)),
        record.original,
        _examples(record),
        Counter(name for own in placeholders.values() for name in own if not record.verbatim),
        annotated=bool(record.spans),
        in_thyme=any(is_thymes(name) and not naming.maps(name) for name, _ in linker.renamed),
    )


def _examples(record: Standoff) -> dict[Loss, str]:
    if not any(loss.kind is not Lost.OTHER for loss in record.left_out):
        return {}
    spans = {span.key: span for span in record.spans if span.parts}

    def words(key: str) -> str:
        span = spans.get(key)
        return (span.quote or record.text[slice(*span.parts[0])])[:40] if span else "…"

    found = {Loss(Lost.SPAN, span.name): (span.key,) for span in reversed(spans.values())}
    links = {Loss(Lost.LINK, link.name): (link.source, link.target) for link in reversed(record.relations)}
    ends = (found | links).items()
    return {loss: " → ".join(map(words, keys)) for loss, keys in ends if loss in record.left_out}


def _opening(key: str, markable: Markable) -> str:
    attributes = xml_attributes(markable)
    if markable.kind is Kind.EVENT:
        return as_tag(
            "EVENT", {name: attributes[name] for name in attributes if name not in OF_INSTANCE}, ">"
        )
    own_id = "tid" if markable.kind is Kind.TIME else "sid"
    return as_tag(ELEMENTS[markable.kind], {own_id: key, **attributes}, ">")


def _date_element(key: str, date: Markable, words: str) -> str:
    return f"<DCT>{_opening(key, date)}{as_content(words or date.attributes.get('value', ''))}</TIMEX3></DCT>"


def _instances(markables: Mapping[str, Markable]) -> Iterator[str]:
    """An EVENT tag has the attributes of its first instance, so a further one says where it differs."""
    firsts: dict[str, Mapping[str, str]] = {}
    for key, event in markables.items():
        if event.kind is Kind.EVENT:
            attributes = xml_attributes(event)
            first = firsts.setdefault(attributes["eid"], attributes)
            own = {
                name: value
                for name, value in attributes.items()
                if name in OF_INSTANCE or first.get(name) != value
            }
            yield as_tag("MAKEINSTANCE", {"eventID": attributes["eid"], "eiid": key, **own})


def _story(record: Standoff, markables: Mapping[str, Markable]) -> str:
    """Write the TEXT element, with any header and trailer around it. A body whose edge cuts a span does not count."""
    size = len(record.text)
    start, end = record.body or (0, size)
    if not start <= end <= size or any(
        span.start < edge < span.end for span in markables.values() for edge in (start, end)
    ):
        start, end = 0, size
    parts: list[dict[str, Markable]] = [{}, {}, {}]
    for key, span in markables.items():
        parts[(span.start >= start) + (span.end > end)][key] = span
    header, story, trailer = (
        "".join(_inline(record.text, *extent, part))
        for extent, part in zip(pairwise((0, start, end, size)), parts, strict=True)
    )
    return f"{header}<TEXT>{story}</TEXT>{trailer}"


def _inline(text: str, start: int, end: int, markables: Mapping[str, Markable]) -> Iterator[str]:
    """Yield a part of the text with its tags. The markables are in text order, and none crosses another."""
    at, events = start, set[str]()
    opened: list[Markable] = []
    for key, markable in (*markables.items(), ("", Markable(Kind.SIGNAL, end, end, {}))):
        if markable.kind is Kind.EVENT:
            if markable.attributes["eid"] in events:
                continue
            events.add(markable.attributes["eid"])
        while opened and opened[-1].end <= markable.start:
            inner = opened.pop()
            yield f"{as_content(text[at : inner.end])}</{ELEMENTS[inner.kind]}>"
            at = inner.end
        yield as_content(text[at : markable.start]) + (_opening(key, markable) if key else "")
        at = markable.start
        opened.append(markable)
