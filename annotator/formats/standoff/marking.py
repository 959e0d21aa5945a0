"""A stand-off document's spans as TimeML's markables: with ids, attributes, a date, and extents that XML can hold."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count

from annotator.errors import InputError
from annotator.formats.standoff.attributes import convert_attributes
from annotator.formats.standoff.naming import ELEMENTS, Naming, SpanType, is_respelling
from annotator.formats.standoff.offsets import locate_spans
from annotator.formats.standoff.record import Extent, Lost, Span, Standoff
from annotator.formats.standoff.report import shown
from annotator.text.dates import Order, in_words, readings_of
from annotator.text.sentences import trim
from annotator.timeml.attributes import DEFAULTS, REFERENCES, date_attributes, is_valid_value, type_of
from annotator.timeml.markables import OWN, Kind, Markable
from annotator.timeml.pairs import DCT
from annotator.timeml.values import period_of

MAX_NESTING = 50
_PREFIXES = {Kind.EVENT: "ei", Kind.TIME: "t", Kind.SIGNAL: "s"}
_ID = re.compile(r"\w[\w.:@#-]{0,99}")
_NUMBER = re.compile(r"[A-Za-z]{0,2}([0-9]{1,9})(?:@.*)?")
_FUNCTION = "functionInDocument"
_NO_DATE = ("", "-", "n/a", "na", "nan", "none", "null", DEFAULTS[Kind.TIME]["value"].lower())


@dataclass(frozen=True, slots=True)
class Marked:
    """These are a document's markables, and the ids that its file's keys now have."""

    markables: dict[str, Markable]
    """They are by id and in text order. The date is among them only if it is a span of the text."""
    date: tuple[str, Markable] | None
    """This is the id and the markable of a date that stands outside the text."""
    ids: dict[str, str]
    renamed: Counter[tuple[str, str]]


class Ids:
    """This gives out ids, each once. An id keeps the number that its thing has in the file, so T12 becomes ei12."""

    def __init__(self, given: Iterable[str]) -> None:
        self._reserved = {identifier for identifier in given if _ID.fullmatch(identifier)}
        self._taken = set(self._reserved)
        self._numbers = count(1)

    def take(self, prefix: str, given: str = "", key: str = "") -> str:
        """Return the `given` id if it can be one and is still free, and otherwise a new one."""
        if given in self._reserved:
            self._reserved.remove(given)
            return given
        numbered = _NUMBER.fullmatch(key)
        identifier = f"{prefix}{int(numbered[1])}" if numbered else ""
        while not identifier or identifier in self._taken:
            identifier = f"{prefix}{next(self._numbers)}"
        self._taken.add(identifier)
        return identifier


def mark_spans(record: Standoff, naming: Naming, path: str) -> Marked:
    """Turn the spans into markables, and count in `record` what is left out.

    Raises:
        InputError: two spans have one id, or the offsets do not fit the text.
    """
    types, renamed = _span_types(record, naming, path)
    spans = [span for span in record.spans if span.key in types]
    extents = _nested(record, locate_spans(record, spans, path))
    by_key = {span.key: span for span in spans}
    markables = {
        key: _markable(record, by_key[key], types[key], extent, naming) for key, extent in extents.items()
    }
    date_key = _settle_date(record, markables, naming, path)
    ids, given = {}, [span.id for span in spans]
    outside = date_key if date_key and not (date_key in by_key and markables[date_key].end) else None
    names = Ids([*given, *([outside] if outside and outside != DCT and record.verbatim else [])])
    for key in sorted(markables, key=lambda key: key != outside):
        own = by_key[key].id if key in by_key else key if record.verbatim else ""
        ids[key] = names.take(_PREFIXES[markables[key].kind], own, "0" if key == outside else key)
    if date_key:
        ids.setdefault(DCT, ids[date_key])
    _name_events(markables, by_key, ids)
    references = ids | {name: name for name in ids.values() if record.verbatim}
    final = {ids[key]: _repointed(record, markable, references) for key, markable in markables.items()}
    return Marked(final, (ids[outside], final.pop(ids[outside])) if outside else None, ids, renamed)


def _span_types(
    record: Standoff, naming: Naming, path: str
) -> tuple[dict[str, SpanType], Counter[tuple[str, str]]]:
    types, seen, renamed = {}, set(), Counter[tuple[str, str]]()
    names = {span.name for span in record.spans}
    known = {name: naming.span_type(name, names) for name in names}
    for span in record.spans:
        if span.key in seen:
            problem = f"two spans have the id {shown(span.key)}. Give each its own."
            raise InputError(path, problem, line=span.line or record.line)
        seen.add(span.key)
        span_type = known[span.name]
        if span_type is None and (span_type := naming.span_type(span.layer)):
            span.name, span.attributes = span.layer, {"label": span.name, **span.attributes}
        if not span.parts and not (span_type and span_type.kind is Kind.TIME):
            record.leave_out(f"{span.name} annotations that cover no text")
        elif span_type is None:
            record.leave_out(span.name or "(no name)", kind=Lost.SPAN)
        else:
            types[span.key] = span_type
            if not is_respelling(span.name, ELEMENTS[span_type.kind]) and span.name != DCT:
                renamed[span.name, ELEMENTS[span_type.kind]] += 1
    return types, renamed


def _nested(record: Standoff, located: dict[str, list[Extent]]) -> dict[str, Extent]:
    """Give each span one extent, in text order. Tags may nest but not cross, so the later of two is shortened."""
    extents = {}
    for key, parts in located.items():
        record.leave_out("the shorter parts of discontinuous spans", max(0, len(parts) - 1))
        start, end = max(parts, key=lambda part: part[1] - part[0], default=(0, 0))
        is_kept_whole = record.verbatim or not record.text[start:end].strip()
        extents[key] = (start, end) if is_kept_whole else trim(record.text, start, end)
    fitted: dict[str, Extent] = {}
    ends: list[int] = []
    for key, (start, end) in sorted(extents.items(), key=_in_text_order):
        while ends and ends[-1] <= start:
            ends.pop()
        if len(ends) == MAX_NESTING:
            record.leave_out(f"spans inside {MAX_NESTING} others")
            continue
        if ends and end > ends[-1]:
            record.leave_out("the ends of spans that cross the end of another")
            end = ends[-1]
        ends.append(end)
        fitted[key] = start, end
    return dict(sorted(fitted.items(), key=_in_text_order))


def _in_text_order(item: tuple[str, Extent]) -> tuple[int, bool, int]:
    """Of the spans that start at one place, the empty ones come first, and then the longest."""
    start, end = item[1]
    return start, end > start, -end


def _markable(record: Standoff, span: Span, span_type: SpanType, extent: Extent, naming: Naming) -> Markable:
    record.leave_out("confidences of spans", span.made.confidence is not None)
    attributes = convert_attributes(record, span_type, span.attributes, naming.scheme)
    return Markable(span_type.kind, *extent, attributes, span.made.origin, span.computed)


def _settle_date(record: Standoff, markables: dict[str, Markable], naming: Naming, path: str) -> str | None:
    """Return the key of the document's date. One that is no span is added to `markables`."""
    times = {key: time for key, time in markables.items() if time.kind is Kind.TIME}
    claiming = [key for key, time in times.items() if time.attributes.get(_FUNCTION) == "CREATION_TIME"]
    value = _date_value(record, record.date, naming, path)
    if DCT in markables and DCT not in times:
        problem = "the id DCT names the document's date, but its span is no time. Give that span another id."
        raise InputError(path, problem, line=record.line)
    if (record.date_key or DCT) in times:
        key = record.date_key or DCT
    else:
        key = next((key for key in claiming if not value or times[key].attributes.get("value") == value), "")
    if key:
        attributes = dict(times[key].attributes)
        words = record.text[times[key].start : times[key].end]
        if "value" not in attributes and (found := value or _day_in(record, words, naming)):
            attributes |= {"type": "DATE", "value": found}
        if attributes.get(_FUNCTION) != "PUBLICATION_TIME":
            attributes[_FUNCTION] = "CREATION_TIME"
        markables[key] = replace(times[key], attributes=attributes)
    elif value := value or str(naming.date or ""):
        key = record.date_key if record.date_key and record.date_key not in markables else DCT
        attributes = date_attributes(None) | {"type": type_of(value), "value": value}
        if record.date_attributes:
            own = convert_attributes(record, SpanType(Kind.TIME), record.date_attributes, naming.scheme)
            attributes = own | {"value": value}
        markables[key] = Markable(Kind.TIME, 0, 0, attributes)
    for other in () if record.verbatim else (other for other in claiming if other != key):
        attributes = dict(times[other].attributes)
        attributes[f"{OWN}original_{_FUNCTION}"] = attributes.pop(_FUNCTION)
        markables[other] = replace(times[other], attributes=attributes)
    return key or None


def _date_value(record: Standoff, written: str, naming: Naming, path: str) -> str:
    written = written.strip()
    if written.lower() in _NO_DATE:
        return ""
    if re.match(r"\d{4}(-|$)", written) and period_of(written) and is_valid_value(written):
        return written
    is_from_a_table = re.fullmatch(r"[0-9]{9,}|\S+ [0-9:]+", written)  # pandas writes dates back so.
    if record.scheme and record.date_key and not is_from_a_table:
        return written  # tlinker wrote it, and so it is whatever the document had.
    days = set(readings_of(written).values())
    if not record.verbatim and (not days or (len(days) > 1 and naming.order is None)):
        cause = "could have the day or the month first" if days else "is not a whole date"
        record.notes.append(f"Its date, “{shown(written)}”, {cause}, and is left out.")
        record.leave_out("dates that cannot be read as one day")
        return ""
    if len(days) > 1 and naming.order is None:
        problem = "could have the day or the month first. Give --day-first or --month-first, or write"
        raise InputError(path, f"its date “{shown(written)}” {problem} it as YYYY-MM-DD.", line=record.line)
    if not days:
        problem = f"its date “{shown(written)}” is not a whole date. Write it as YYYY-MM-DD, or leave it out."
        raise InputError(path, problem, line=record.line)
    return _day_in(record, written, naming)


def _day_in(record: Standoff, words: str, naming: Naming) -> str:
    """Read a date from its words. Those come from THYME's notes, which are American, unless the user says otherwise."""
    readings = readings_of(words)
    if not readings:
        return ""
    day = readings.get(naming.order or Order.MONTH_FIRST) or next(iter(readings.values()))
    if len(set(readings.values())) > 1 and naming.order is None:
        record.notes.append(f"Its date, “{shown(words)}”, was read as {in_words(day)}, with the month first.")
    return str(day)


def _name_events(markables: dict[str, Markable], spans: dict[str, Span], ids: dict[str, str]) -> None:
    """Give each event its `eid`. Spans on the same words are instances of one event, unless their eids differ."""
    events = {key: event for key, event in markables.items() if event.kind is Kind.EVENT}
    names, named = Ids(spans[key].eid for key in events), dict[tuple[str, int, int], str]()
    for key, event in events.items():
        place = spans[key].eid, event.start, event.end
        if place not in named:
            named[place] = names.take("e", spans[key].eid, ids[key])
        markables[key] = replace(event, attributes={"eid": named[place], **event.attributes})


def _repointed(record: Standoff, markable: Markable, ids: dict[str, str]) -> Markable:
    """Point its references at the new ids."""
    attributes = dict(markable.attributes)
    for name in attributes.keys() & {*REFERENCES, "valueFromFunction"}:
        if attributes[name] in ids:
            attributes[name] = ids[attributes[name]]
        elif not record.verbatim:
            record.leave_out(f"values of {name} that name no span")
            del attributes[name]
    return replace(markable, attributes=attributes)
