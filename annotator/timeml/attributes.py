"""The attributes of events and times that people can edit, and the values that TimeML allows them."""

import re
from collections.abc import Mapping
from datetime import date

from annotator.timeml.markables import AXIS, OFF_TIMELINE, OWN, Kind, Markable
from annotator.timeml.values import period_of

Choices = Mapping[str, tuple[str, ...] | None]
"""This maps each attribute to its values, with "" where it may be absent. None means free text."""

CHOICES: Mapping[Kind, Choices] = {
    Kind.EVENT: {
        "class": ("OCCURRENCE", "REPORTING", "PERCEPTION", "ASPECTUAL", "I_ACTION", "I_STATE", "STATE"),
        "pos": ("VERB", "NOUN", "ADJECTIVE", "PREPOSITION", "OTHER"),
        "tense": ("NONE", "PAST", "PRESENT", "FUTURE", "INFINITIVE", "PRESPART", "PASTPART"),
        "aspect": ("NONE", "PROGRESSIVE", "PERFECTIVE", "PERFECTIVE_PROGRESSIVE"),
        "polarity": ("POS", "NEG"),
        "modality": None,
    },
    Kind.TIME: {
        "value": None,
        "type": ("DATE", "TIME", "DURATION", "SET"),
        "mod": (
            "",
            *"START MID END APPROX BEFORE AFTER ON_OR_BEFORE ON_OR_AFTER".split(),
            *"LESS_THAN MORE_THAN EQUAL_OR_LESS EQUAL_OR_MORE".split(),
        ),
        "quant": None,
        "freq": None,
    },
    Kind.SIGNAL: {},
}
DEFAULTS: Mapping[Kind, Mapping[str, str]] = {
    Kind.EVENT: {"class": "OCCURRENCE", "pos": "OTHER", "tense": "NONE", "aspect": "NONE", "polarity": "POS"},
    Kind.TIME: {"type": "DATE", "value": "XXXX-XX-XX"},
    Kind.SIGNAL: {},
}
REQUIRED = {Kind.EVENT: ("class", "tense", "aspect", "pos"), Kind.TIME: ("type", "value"), Kind.SIGNAL: ()}
TENSES_OF_1_1 = ("NONE", "PAST", "PRESENT", "FUTURE")
AXIS_CHOICES: Choices = {AXIS: ("", *OFF_TIMELINE)}
TIME_REFERENCES = ("anchorTimeID", "beginPoint", "endPoint")
"""The attributes by which a time points at another. People can edit these too."""
REFERENCES = ("signalID", *TIME_REFERENCES, "magnitude")
"""Attributes that point at a markable, and that their element can do without."""

_UNSAID = {"polarity": "POS", "mod": "NONE", "modality": "NONE"}
_UNSURE = re.compile(r"\b(?:would|could|might|may|can|if|unless|whether|possibl[ey]|perhaps)\b|'d\b")
_PLANNED = re.compile(r"\b(?:should|must|ought|ha(?:ve|s)[ _]to|need|want|plan|intend)|^to$")

_YEAR, _PART = "[0-9X]{1,4}", "[0-9X]{1,2}"
_HOUR = "T(?:[0-9X]{2}(?::[0-9X]{2}){0,2}Z?|MO|MI|AF|EV|NI|DT)"
_AMOUNT = r"(?:[0-9]+(?:\.[0-9]+)?|XX?)"
_LONG, _SHORT = (
    "".join(f"(?:{_AMOUNT}(?:{unit}))?" for unit in units.split())
    for units in ("ML CE? DE Y T Q M D", "H M S")
)
_VALUE = re.compile(
    "|".join(
        (
            f"(?:BC|-)?{_YEAR}(?:-{_PART}){{0,2}}",
            f"(?:{_YEAR}-{_PART}-{_PART})?{_HOUR}",
            f"{_YEAR}-W{_PART}(?:-WE|-[1-7X](?:(?!T.*X){_HOUR})?)?",
            f"{_YEAR}-(?:SP|SU|FA|WI|H[12X]|[QT][1-4X])",
            "(?:PAST|PRESENT|FUTURE)_REF",
            f"P(?=..)(?:{_LONG}(?:T{_SHORT}(?:NI)?)?|{_AMOUNT}[WLE]|XX)",
        )
    )
)
_FREQUENCY = re.compile("(?:[0-9]+|X)(?:[CYXWDHS]|SP|SU|FA|WI)")
_CALENDAR = re.compile(r"(?!0000|9999)\d{4}-(?:\d\d?(?:-\d\d?)?(?![\dX-])|W\d\d?(?![\dX]))")
_CLOCK = re.compile(r".*[\dX]T(?:2[5-9]|[3-9]\d|\d\d(?::\d\d)?:[6-9]\d)")


def date_attributes(day: date | None) -> dict[str, str]:
    """Return the attributes of the TIMEX3 that holds a document's date, which may be unknown."""
    value = str(day or "XXXX-XX-XX")
    return {
        "type": "DATE",
        "value": value,
        "temporalFunction": "false",
        "functionInDocument": "CREATION_TIME",
    }


def placeholders_for(markable: Markable) -> dict[str, str]:
    """Return a neutral value for each attribute that TimeML requires and that nobody has given this span.

    >>> placeholders_for(Markable(Kind.TIME, 0, 5, {"type": "DURATION"}))
    {'value': 'PXX'}
    """
    attributes, neutral = markable.attributes, dict(DEFAULTS[markable.kind])
    if "value" in attributes:
        neutral["type"] = type_of(attributes["value"])
    elif attributes.get("type") in ("DURATION", "SET"):
        neutral["value"] = "PXX"
    return {name: neutral[name] for name in REQUIRED[markable.kind] if name not in attributes}


def stated_attributes(markable: Markable) -> frozenset[tuple[str, str]]:
    """The attributes that people can edit, in a form that is equal when two spans say the same.

    A time's references are left out, because two people may have different ids for one time.
    """
    own = ((name, value) for name, value in markable.attributes.items() if name.startswith(OWN))
    values = ((name, markable.attributes.get(name, "").strip().upper()) for name in CHOICES[markable.kind])
    return frozenset((name, value) for name, value in values if value not in ("", _UNSAID.get(name))).union(
        own
    )


def time_references(markable: Markable) -> dict[str, str]:
    """Return the id that each of a time's references points at."""
    names = TIME_REFERENCES if markable.kind is Kind.TIME else ()
    return {name: target for name in names if (target := markable.attributes.get(name, "").strip())}


def suggested_axis(attributes: Mapping[str, str]) -> str | None:
    """Return the reason for taking an event off the timeline that its attributes suggest, if they suggest one.

    >>> [suggested_axis({"modality": modal}) for modal in ("would", "must", "will")]
    ['hypothetical', 'intended', None]
    """
    polarity, modality, tense, cardinality = (
        attributes.get(name, "").strip().lower() for name in ("polarity", "modality", "tense", "cardinality")
    )
    signs = {
        "negated": polarity == "neg",
        "hypothetical": _UNSURE.search(modality),
        "intended": _PLANNED.search(modality) or tense == "infinitive",
        "generic": cardinality in ("every", "each"),
    }
    return next((reason for reason, sign in signs.items() if sign), None)


def is_valid_value(value: str) -> bool:
    """Whether a TIMEX3 value has a form that the TempEval-3 schema accepts.

    >>> [is_valid_value(value) for value in ("2024-W09-WE", "PT90M", "5 March")]
    [True, True, False]
    """
    return bool(_VALUE.fullmatch(value))


def attribute_problem(name: str, value: str, choices: Choices) -> str | None:
    """Why a person cannot give an attribute this value, if they cannot. The empty value removes it."""
    shown = name.removeprefix(OWN)
    if name not in choices:
        return f"There is no attribute {shown} here."
    if (allowed := choices[name]) is not None and value not in allowed:
        return f"The {shown} must be one of {', '.join(filter(None, allowed))}."
    if name == "value" and not is_valid_value(value):
        return (
            f"“{value}” is not a TimeML value. Write it like 2024-03-05, 2024-W10, 2024-Q1, 2024-03-05T14:30, "
            "P3D or PRESENT_REF, with X for what is unknown."
        )
    if name == "value" and (
        _CLOCK.match(value) or ((day := _CALENDAR.match(value)) and not period_of(day[0]))
    ):
        return f"The calendar has no {value}. Check the month, the day and the hour, each with two digits."
    if name == "freq" and value and not _FREQUENCY.fullmatch(value):
        return f"“{value}” is not a frequency. Write it like 2X for twice, or 3D for three days."
    if not value.isprintable():
        return f"The {shown} holds an invisible character. Type it again."
    return None


def type_of(value: str) -> str:
    """The type that a valid value has, unless it is a SET's.

    >>> [type_of(value) for value in ("P1M", "2024-03-05TEV", "2024-T1", "PAST_REF")]
    ['DURATION', 'TIME', 'DATE', 'DATE']
    """
    if value.endswith("_REF"):
        return "DATE"
    return "DURATION" if value.startswith("P") else "TIME" if re.search(f"{_HOUR}$", value) else "DATE"


def type_problem(attributes: Mapping[str, str], *, is_document_date: bool = False) -> str | None:
    """Why a time's value and its type cannot both be right, if they cannot. A SET takes any value.

    >>> type_problem({"type": "DATE", "value": "P1M"})
    'P1M is a length of time, but the type is DATE. Make the type DURATION or SET, or the value a date.'
    """
    time_type, value = (attributes.get(name, "").strip().upper() for name in ("type", "value"))
    if not is_valid_value(value):
        return None
    is_length = type_of(value) == "DURATION"
    if is_document_date and not period_of(value):
        return (
            f"{value} cannot be the document's date, as it is not on the calendar. Write it like 2024-03-05."
        )
    if is_document_date and time_type in ("DURATION", "SET"):
        return f"The document's date cannot be a {time_type}. Make the type DATE or TIME."
    if is_length and time_type in ("DATE", "TIME"):
        remedy = "Make the type DURATION or SET, or the value a date."
        return f"{value} is a length of time, but the type is {time_type}. {remedy}"
    if not is_length and time_type == "DURATION":
        remedy = "Make the type DATE or TIME, or the value a length such as P3D."
        return f"{value} is not a length of time, but the type is DURATION. {remedy}"
    return None


def time_problem(attributes: Mapping[str, str], *, is_document_date: bool = False) -> str | None:
    """What is wrong with the value of a time in a file, if anything."""
    value = attributes.get("value", "").strip().upper()
    if not value:
        return "It has no value. Give it one, with X for what is unknown."
    # A file may use forms of ISO 8601 that the schema lacks, such as a time zone.
    malformed = None if period_of(value) else attribute_problem("value", value, CHOICES[Kind.TIME])
    return malformed or type_problem(attributes, is_document_date=is_document_date)
