"""What the values of a document's time expressions say of their order."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from functools import lru_cache

from annotator.algebra import relations as allen
from annotator.algebra.relations import Constraint, relation_between
from annotator.timeml.document import Document, Mention
from annotator.timeml.markables import Kind
from annotator.timeml.values import Stretch, period_of, stretch_of

# Seasons have only conventional edges, and two digits may be a year as well as a century.
_VAGUE = re.compile(r".*(X|SP|SU|FA).*|(BC)?\d\d")
_PART_OF_DAY = re.compile(r"T[A-Z]{2}$")
_NIGHT = allen.DURING | allen.FINISHES | allen.OVERLAPPED_BY
_INTO_THE_NEXT_DAY = allen.BEFORE | allen.MEETS | allen.OVERLAPS
_DAY_SECONDS = 86_400
_PARTS = frozenset({"START", "MID", "END"})
_WITHIN = allen.STARTS | allen.DURING | allen.FINISHES | allen.EQUALS
# By TimeBank's custom Monday is BEFORE Tuesday, and January IS_INCLUDED in its year, though their ends touch.
_CUSTOM = {
    allen.MEETS: allen.BEFORE,
    allen.STARTS: allen.DURING,
    allen.FINISHED_BY: allen.CONTAINS,
    allen.STARTED_BY: allen.CONTAINS,
}


def definite_value(mention: Mention) -> str | None:
    """The value of a date or time that names one stretch of the calendar, or some part of one."""
    kind, value, mod = (mention.attributes.get(name, "").strip().upper() for name in ("type", "value", "mod"))
    is_point = mention.kind is Kind.TIME and kind in ("", "DATE", "TIME") and mod in ("", "NONE", *_PARTS)
    # Nobody agrees on when an evening begins, but it is on its day.
    value = _PART_OF_DAY.sub("", value)
    return value if is_point and not _VAGUE.fullmatch(value) and stretch_of(value) else None


def dates_to_json(document: Document, times: Iterable[str]) -> list[dict[str, str]]:
    return [{"id": time, "value": document.mentions[time].attributes["value"]} for time in times]


def day_of(document: Document) -> date | None:
    """The day on which it was written, if its date says so much."""
    period = period_of(document.creation_time.attributes.get("value", "")) if document.creation_time else None
    return period[0].date() if period and period[1] - period[0] <= timedelta(1) else None


@lru_cache(maxsize=64)
def calendar_facts(document: Document) -> tuple[Constraint, ...]:
    """Constraints that are always consistent, and about linear in number. A mention is only ever a source.

    Each period is an interval of its own, which its mentions equal or lie within.
    """
    periods: set[Stretch] = set()
    facts = []
    for mention in document.mentions.values():
        if (value := definite_value(mention)) and (period := stretch_of(value)):
            written = mention.attributes["value"].strip().upper()
            is_part = mention is document.creation_time or _is_part(mention, written)
            # A night may run on into the next day.
            relation = _NIGHT if written.endswith("TNI") else _WITHIN if is_part else allen.EQUALS
            facts.append(Constraint(mention.id, relation, _name(period)))
            periods.add(period)
            if relation == _NIGHT:
                periods.add(next_day := (period[1], period[1] + _DAY_SECONDS))
                facts.append(Constraint(mention.id, _INTO_THE_NEXT_DAY, _name(next_day)))
    for first, second in _neighbours(sorted(periods)):
        relation = relation_between(first, second)
        facts.append(Constraint(_name(first), relation | _CUSTOM.get(relation, 0), _name(second)))
    return tuple(facts)


def _is_part(mention: Mention, value: str) -> bool:
    """Whether it is only some time within its value, like "early 1998", 3:44 or a "Monday night" valued as Monday.

    So is the document's date: what happened today can be before the document.
    """
    kind, mod, function = (
        mention.attributes.get(name, "").strip().upper() for name in ("type", "mod", "functionInDocument")
    )
    return kind == "TIME" or "T" in value or mod in _PARTS or function not in ("", "NONE")


def _name(period: Stretch) -> str:
    """No mention's id can hold this character."""
    return f"\0{period}"


def _neighbours(periods: list[Stretch]) -> Iterator[tuple[Stretch, Stretch]]:
    """Pair the sorted periods that overlap or have no whole period between them. The rest follows."""
    for at, first in enumerate(periods):
        horizon = None
        for second in periods[at + 1 :]:
            if horizon is not None and second[0] >= horizon:
                break
            if second[0] >= first[1]:
                horizon = second[1] if horizon is None else min(horizon, second[1])
            yield first, second
