"""The attributes of events and times that people can edit, and the values that TimeML allows them."""

import re
from collections.abc import Mapping

from annotator.timeml.markables import Kind
from annotator.timeml.values import period_of

Choices = Mapping[str, tuple[str, ...] | None]
"""By attribute, its values, with "" where it may be absent. None is free text."""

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
TENSES_OF_1_1 = ("NONE", "PAST", "PRESENT", "FUTURE")
REFERENCES = ("signalID", "anchorTimeID", "beginPoint", "endPoint", "magnitude")
"""Attributes that point at a markable, and that their element can do without."""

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


def is_valid_value(value: str) -> bool:
    """Whether a TIMEX3 value has a form that the TempEval-3 schema accepts.

    >>> [is_valid_value(each) for each in ("2024-W09-WE", "PT90M", "5 March")]
    [True, True, False]
    """
    return bool(_VALUE.fullmatch(value))


def attribute_problem(name: str, value: str, choices: Choices) -> str | None:
    """Why a person cannot give an attribute this value, if they cannot. The empty value removes it."""
    if name not in choices:
        return f"There is no attribute {name} here."
    if (allowed := choices[name]) is not None and value not in allowed:
        return f"The {name} must be one of {', '.join(filter(None, allowed))}."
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
        return f"The {name} holds an invisible character. Type it again."
    return None
