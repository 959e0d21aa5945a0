"""Other tools' attributes of spans as TimeML's. Those that TimeML has no place for are kept as a scheme's are."""

from collections.abc import Mapping

from annotator.formats.standoff.naming import SpanType, fold
from annotator.formats.standoff.record import Standoff
from annotator.timeml.attributes import CHOICES, TIME_REFERENCES, is_valid_value, type_of
from annotator.timeml.markables import AXIS, OFF_TIMELINE, OWN, Kind
from annotator.timeml.scheme import Scheme
from annotator.timeml.values import period_of

OF_INSTANCE = ("tense", "aspect", "polarity", "pos", "modality", "cardinality", "signalID", "nf_morph")
MAX_ATTRIBUTES = 50
_IN_XML = {
    Kind.EVENT: ("class", "stem", "mainevent", "voice", "mood", "vform", "ont_type", *OF_INSTANCE),
    Kind.TIME: (
        *CHOICES[Kind.TIME],
        *TIME_REFERENCES,
        *("functionInDocument", "temporalFunction", "valueFromFunction"),
    ),
    Kind.SIGNAL: (),
}
_ALIASES = {
    Kind.EVENT: {"eventclass": "class", "doctimerel": "docTimeRel"},
    Kind.TIME: {
        **dict.fromkeys("class timetype timextype timex3type timex3class".split(), "type"),
        **dict.fromkeys("val timevalue timexvalue normalized normalised".split(), "value"),
    },
    Kind.SIGNAL: {},
}
_NAMES = {kind: {fold(name): name for name in _IN_XML[kind]} | _ALIASES[kind] for kind in Kind}
_FUNCTIONS = "NONE CREATION_TIME EXPIRATION_TIME MODIFICATION_TIME RELEASE_TIME RECEPTION_TIME".split()
# PUBLICATION_TIME is not among them, since it would date the document. Some corpora put it on any anchored time.
_CLOSED = {
    **{name: values for choices in CHOICES.values() for name, values in choices.items() if values},
    "functionInDocument": _FUNCTIONS,
    "temporalFunction": ("true", "false"),
}
_VALUES = {name: {fold(value): value for value in values} for name, values in _CLOSED.items()}
_VALUES["polarity"] |= {"positive": "POS", "negative": "NEG"}
_VALUES["functionInDocument"] |= {"doctime": "CREATION_TIME", "dct": "CREATION_TIME"}
_IDS = ("eid", "eiid", "eventID", "tid")
_UNSET = ("", "N/A", "NO_VALUE")


def convert_attributes(
    record: Standoff, span_type: SpanType, given: Mapping[str, str], scheme: Scheme
) -> dict[str, str]:
    """Return a span's attributes, with `OWN` before the name of each that TimeML lacks.

    A value that TimeML does not allow, such as the tense Past1, is kept as `original_tense`.
    """
    kind = span_type.kind
    of_scheme = {fold(name): name.removeprefix(OWN) for name in (*scheme.attributes.get(kind, ()), AXIS)}
    converted: dict[str, str] = {}
    record.leave_out(f"attributes beyond the first {MAX_ATTRIBUTES}", max(0, len(given) - MAX_ATTRIBUTES))
    for written, value in list(given.items())[:MAX_ATTRIBUTES]:
        if not record.verbatim and (value := value.strip()) in _UNSET:
            continue
        name = _NAMES[kind].get(fold(written)) or of_scheme.get(fold(written), written)
        if kind is Kind.SIGNAL:
            record.leave_out(f"values of the signals' attribute {name}")
            continue
        if name in _IDS or (OWN + name == AXIS and value not in OFF_TIMELINE):
            name = f"{OWN}original_{name}"
        elif name not in _IN_XML[kind]:
            name = OWN + name
        elif allowed := _allowed(name, value):
            value = allowed
        elif not record.verbatim:
            name = f"{OWN}original_{name}"
        if name.startswith(OWN):
            value = value if value.isprintable() else " ".join(value.split())
        if name.startswith(OWN) and not (value and name != OWN and f"{name}{value}".isprintable()):
            record.leave_out("attributes that are empty or hold control characters")
            continue
        if converted.get(name, value) != value:
            record.leave_out(f"second values of the attribute {name.removeprefix(OWN)}")
        converted[name] = value
    is_typed_by_value = "value" in converted and not record.verbatim
    by_value = {"type": type_of(converted["value"])} if is_typed_by_value else {}
    return {**by_value, **span_type.implied, **converted}


def _allowed(name: str, value: str) -> str | None:
    if name == "value":
        return value.upper() if is_valid_value(value.upper()) or period_of(value) else None
    return _VALUES[name].get(fold(value)) if name in _VALUES else value
