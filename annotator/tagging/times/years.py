"""Years, decades and centuries by number, and the choice of a year for a date that has none."""

from annotator.tagging.times.context import Context
from annotator.tagging.times.numbers import ORDINAL, whole
from annotator.tagging.times.periods import Unit, year_value
from annotator.tagging.times.rules import Match, Rules, Timex
from annotator.tagging.times.tense import FUTURE, PAST
from annotator.tagging.times.words import COUNTED, DIRECTIONS, SPELLED_YEAR, YEAR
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
    """The year that a match of YEAR_PHRASE, or two digits, names."""
    if words.endswith("year"):
        *_, which, _ = words.split()
        is_anaphor = words.startswith("th") and which != "this"
        day = context.day_of(context.antecedent(Unit.YEAR)) if is_anaphor else context.today
        return day.year + DIRECTIONS.get(which, 0) if day else None
    if words[0].isalpha():
        century, rest = words.split(" ", 1)
        return whole(words) if century == "two" else 100 * whole(century) + whole(rest)
    year = int(words.lstrip("'"))
    # The windows are fixed, as one around the document's date would make a written-out date depend on it.
    first = _FIRST_ELIDED_YEAR if words.startswith("'") else FIRST_SHORT_YEAR
    return year if len(words) == 4 else first + (year - first) % 100


def steps_to(position: int, current: int, cycle: int, which: str | None, direction: int) -> int:
    """How far it is to a place in a cycle, such as a month of the year: "last", "next", "this" or by tense."""
    ahead = (position - current) % cycle
    if which and which != "this":
        return ahead - cycle if DIRECTIONS[which] < 0 else ahead or cycle
    if direction == FUTURE or not ahead:
        return ahead
    return ahead - cycle if direction == PAST or 2 * ahead >= cycle else ahead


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
    is_count = context.tag(1) == "NNS" and year % 100 == 0 and not context.preceded_by("(?:the|its|his|her) ")
    is_estimate = context.preceded_by("(?:about|some|nearly|almost|over|than|least|estimated) ")
    return 1700 < year <= 2100 and not is_count and not is_estimate


@RULES.add(r"\d{4}", r"\d{4}", _is_year)
@RULES.add(r"'\d\d", r"\d", lambda context: context.preceded_by("(?:in|of|since|until|by|from) "))
@RULES.add(SPELLED_YEAR, "teen ", lambda context: context.tag(1) != "NNS")
@RULES.add(SPELLED_YEAR, "thousand", lambda context: context.tag(1) != "NNS" and context.preceded_by("in "))
def _year(found: Match, context: Context) -> Timex:
    return Timex(year_value(year_of(found[0], context)))


@RULES.add(rf"(?:the year|(?:the )?(?:fiscal|financial|calendar)(?: year)?|fy) ?({YEAR}|'?\d\d)", r"\d")
@RULES.add(rf"the ({YEAR}) (?:(?:fiscal|financial|calendar|tax|model|crop) )?year", r"\d{4}")
@RULES.add(rf"the year ({SPELLED_YEAR}|two thousand)", "year")
def _called_a_year(found: Match, context: Context) -> Timex:
    return Timex(year_value(year_of(found[1], context)))


@RULES.add(r"\d\d", r"\d{4}", lambda context: not context.followed_by(r"[-/]\d+"))
def _end_of_range(found: Match, context: Context) -> Timex | None:
    if not (first := context.preceded_by(r"(?<![-/#])(1[7-9]\d\d|20\d\d)[-/]")):
        return None
    later = (int(found[0]) - int(first[1])) % 100
    return Timex(year_value(int(first[1]) + later)) if 0 < later < 30 else None


@RULES.add(
    r"(\d{1,4}|\d,\d{3}) ?(bce?|b\.c\.(?:e\.)?|a\.d\.)|(?:ad|a\.d\.) (\d{1,4})|(\d{3,4}) (?:ad|ce)", r"\d"
)
def _in_an_era(found: Match, context: Context) -> Timex | None:
    era = "BC" if (found[2] or "").startswith("b") else ""
    year = year_value(whole(found[1] or found[3] or found[4]))
    return None if context.written.islower() and "." not in found[0] else Timex(era + year)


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


@RULES.add(rf"(?:the )?({ORDINAL})[ -]century( bce?)?", "centur")
def _century(found: Match, context: Context) -> Timex | None:
    number = whole(found[1])
    return Timex(f"{'BC' if found[2] else ''}{number - 1:02}") if number else None
