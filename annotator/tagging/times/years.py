"""Years, decades and centuries by number."""

import re

from annotator.tagging.times.context import Context
from annotator.tagging.times.numbers import ORDINAL, whole
from annotator.tagging.times.periods import Day, Unit, year_value
from annotator.tagging.times.rules import Match, Rules, Timex
from annotator.tagging.times.words import COUNTED, DIRECTIONS, ERA, ERA_YEAR, SPELLED_YEAR, THROUGH, YEAR
from annotator.text.dates import FIRST_SHORT_YEAR

RULES = Rules()

_FIRST_ELIDED_YEAR = 1930
_DECADES = "twenties thirties forties fifties sixties seventies eighties nineties".split()
_DECADE = "|".join(_DECADES)
_LABELS = (
    "(?:no|nos|number|order|invoice|ticket|flight|room|suite|route|resolution|model|box|page|pages"
    "|pp?|ext|extension|code|id|ref|reference|serial|case|section|rule|article|item|platform|unit|tel|phone"
    "|error|port|po|isbn|issn|pin|version|windows|russell|boeing|form|usd|eur|gbp|rs)"
)


def year_of(words: str, context: Context) -> int | None:
    """The year that a match of YEAR_PHRASE, or two or three digits, names."""
    if words.endswith("year"):
        which = words.removesuffix(" year")
        day = context.counted_from(which, Unit.YEAR)
        steps = DIRECTIONS.get(which.removeprefix("the "), 0)
        return day.year + steps if day and not day.known > Unit.YEAR else None
    if re.fullmatch(ERA_YEAR, words):
        number = whole(re.sub(r"\D", "", words))
        return (1 - number if "b" in words else number) if number else None
    if len(words) == 3 and words.isdigit():
        told = context.told()
        is_bc = told and told.day and told.day.year <= 0 and context.day_of(told)
        return 1 - int(words) if is_bc else int(words) or None
    if words[0].isalpha():
        century, rest = words.split(" ", 1)
        return whole(words) if century == "two" else 100 * whole(century) + whole(rest)
    year = int(words.lstrip("'"))
    # The windows are fixed, as one around the document's date would make a written-out date depend on it.
    first = _FIRST_ELIDED_YEAR if words.startswith("'") else FIRST_SHORT_YEAR
    return (year or None) if len(words) == 4 else first + (year - first) % 100


def _tells_of(year: int, context: Context) -> bool:
    """Whether the document says "in" of a year of that time, so that a doubtful number is likely one too."""
    return any(abs(year - other) < 100 for other in context.named_years)


def _is_an_early_year(context: Context) -> bool:
    """Not "in 300 cases" or "one in 500"."""
    token = context.token()
    if (
        not token
        or (context.counts_something and not context.followed_by(r"-\d+"))
        or context.preceded_by(r"(?:\d|one|two|\d+) in ")
    ):
        return False
    if context.preceded_by("(?:in|since|until) "):
        return token.dep != "nummod" or context.tag(1) in ("NNP", "DT", "PRP")
    is_placed = context.preceded_by(rf"(?:by|of|from|before|after|between|early|late) |\d{{3}}{THROUGH}")
    is_range = context.followed_by(r"-\d{3,4}(?=[).,])")
    return bool(is_range or (is_placed and token.dep != "nummod")) and _tells_of(
        int(context.written), context
    )


def _is_year(context: Context) -> bool:
    if context.preceded_by(rf"{_LABELS}\.?:? (?:is |was )?|[$£€¥#] "):
        return False
    if context.followed_by(f"[ -]{COUNTED}") and not context.preceded_by("the "):
        return False
    if context.preceded_by(r"\w+[-/=]") and not context.preceded_by(
        rf"(?:{YEAR}|pre|post|mid|early|late|end)[-/]"
    ):
        return False
    if context.followed_by(r"[-/]\d+") and not context.followed_by(rf"[-/](?:{YEAR}|\d\d)(?!-\d)"):
        return False
    year = int(context.written)
    if context.preceded_by("(?:in|since|until|during|year) "):
        return year < 2200
    if 1000 < year <= 1700:
        is_placed = context.preceded_by(
            rf"(?:by|of|from|before|after|between|ca?\.|circa|early|late) |{YEAR}{THROUGH}"
        )
        is_range = context.followed_by(rf"-(?:{YEAR}|\d\d)") and year % 50
        return bool(is_range or (is_placed and not context.counts_something)) and _tells_of(year, context)
    is_count = context.tag(1) == "NNS" and year % 100 == 0 and not context.preceded_by("(?:the|its|his|her) ")
    is_estimate = context.preceded_by("(?:about|some|nearly|almost|over|than|least|estimated) ")
    return 1700 < year <= 2100 and not is_count and not is_estimate


@RULES.add(r"\d{1,4}", r"\d ?[abc][.cde]|a\.?d\.? \d")
def _in_a_shared_era(found: Match, context: Context) -> Timex | None:
    """The "264" of "264 to 241 BC", and the "410" of "AD 43 to 410"."""
    number = int(found[0])
    if last := context.followed_by(rf"(?:, \d+)*{THROUGH}(?P<year>\d{{1,4}} ?{ERA})"):
        year = year_of(last["year"], context)
        end = context.shared_with(last.start("year"), None if year is None else Day(year))
        return Timex(year_value(1 - number if end and end.year <= 0 else number)) if number else None
    return Timex(year_value(number)) if number and context.preceded_by(rf"a\.?d\.? \d+{THROUGH}") else None


@RULES.add(r"\d{4}", r"\d{4}", _is_year)
@RULES.add(r"[1-9]\d\d", r"\d{3}", _is_an_early_year)
@RULES.add(
    ERA_YEAR,
    r"\d ?[abc][.cde]|a\.?d\.? \d",
    lambda context: not context.written.islower() or "." in context.written,
)
@RULES.add(r"'\d\d", r"\d", lambda context: context.preceded_by("(?:in|of|since|until|by|from) "))
@RULES.add(SPELLED_YEAR, "teen ", lambda context: context.tag(1) != "NNS")
@RULES.add(SPELLED_YEAR, "thousand", lambda context: context.tag(1) != "NNS" and context.preceded_by("in "))
def _year(found: Match, context: Context) -> Timex:
    return Timex(year_value(year_of(found[0], context)))


@RULES.add(rf"(?:the year|(?:the )?(?:fiscal|financial|calendar)(?: year)?|fy) ?({YEAR}|'?\d\d)", r"\d")
@RULES.add(rf"the ({YEAR}) (?:(?:fiscal|financial|calendar|tax|model|crop) )?year", r"\d{4}")
@RULES.add(rf"the year ({SPELLED_YEAR}|two thousand|{ERA_YEAR}|[1-9]\d\d)", "year")
def _called_a_year(found: Match, context: Context) -> Timex:
    return Timex(year_value(year_of(found[1], context)))


@RULES.add(r"\d\d", r"\d{4}", lambda context: not context.followed_by(r"[-/]\d+"))
def _end_of_range(found: Match, context: Context) -> Timex | None:
    if not (first := context.preceded_by(r"(?<![-/#])(1\d\d\d|20\d\d)[-/]")):
        return None
    if int(first[1]) <= 1700 and not _tells_of(int(first[1]), context):
        return None
    later = (int(found[0]) - int(first[1])) % 100
    return Timex(year_value(int(first[1]) + later)) if 0 < later < 30 else None


@RULES.add(rf"(?:the )?([1-9]\d?)0'?s ({ERA})", r"0'?s ")
def _early_decade(found: Match, context: Context) -> Timex:
    return Timex(f"{'BC' * found[2].startswith('b')}{int(found[1]):03}")


@RULES.add(r"(?:the )?(1\d\d|20\d)0'?s", r"\d{4}")
def _decade(found: Match, context: Context) -> Timex:
    """The 1800s are a century, but the 2000s a decade."""
    decade = int(found[1])
    return Timex(str(decade // 10 if decade % 10 == 0 and decade < 200 else decade))


def _is_not_an_age(context: Context) -> bool:
    return not context.preceded_by("(?:his|her|their|my|your|our|low|high|upper) (?:(?:early|mid|late)[ -])?")


@RULES.add(r"(?:the '?|'|(?<=early )|(?<=late )|(?<=mid-))([2-9])0'?s", r"\d", _is_not_an_age)
@RULES.add(rf"(?:the |(?<=early )|(?<=late )|(?<=mid-))(?:nineteen )?({_DECADE})", "ties", _is_not_an_age)
def _short_decade(found: Match, context: Context) -> Timex:
    return Timex(f"19{int(found[1]) if found[1].isdigit() else _DECADES.index(found[1]) + 2}")


@RULES.add(rf"(?:the )?({ORDINAL})[ -]century( {ERA})?", "centur")
def _century(found: Match, context: Context) -> Timex | None:
    number = whole(found[1])
    return Timex(f"{'BC' if 'b' in (found[2] or '') else ''}{number - 1:02}") if number else None
