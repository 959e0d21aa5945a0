"""Seasons, as they fall in the northern hemisphere."""

from annotator.tagging.times.context import Context
from annotator.tagging.times.periods import Unit, year_value
from annotator.tagging.times.rules import Match, Rules, Timex
from annotator.tagging.times.words import DEICTIC, SEASON, SEASONS, YEAR, YEAR_PHRASE
from annotator.tagging.times.years import steps_to, year_of

RULES = Rules()

_ORDER = ("WI", "SP", "SU", "FA")


def _is_a_season(context: Context) -> bool:
    """Not "prices fall", "the fall of the wall", "a hot spring" or the Arab Spring."""
    *lead, name = context.written.split()
    if lead and lead[-1].lower() != "the":
        return True
    if not name.islower() and context.tag(1).startswith("NNP"):
        return False
    if name.lower() not in ("fall", "spring"):
        return True
    if name.lower() == "fall" and context.followed_by(" (?:of|in|from)"):
        return False
    return bool(context.preceded_by("(?:in|during|by|until|since|for|through|over|early|late|mid)[ -]"))


@RULES.add(rf"(?:the )?({SEASON})(?: of)? ({YEAR_PHRASE})", SEASON)
def _season_of_year(found: Match, context: Context) -> Timex:
    return Timex(f"{year_value(year_of(found[2], context))}-{SEASONS[found[1]]}")


@RULES.add(rf"(?:the )?(winter|summer)(?: of)? ({YEAR})[-/](?:\d\d)?(\d\d)", SEASON)
def _season_across_years(found: Match, context: Context) -> Timex | None:
    later = int(found[2]) + 1
    return Timex(f"{year_value(later)}-{SEASONS[found[1]]}") if later % 100 == int(found[3]) else None


@RULES.add(
    rf"(?:(?:the )?({DEICTIC}|coming|past|previous|following) |the |(that) )?({SEASON})", SEASON, _is_a_season
)
def _season(found: Match, context: Context) -> Timex:
    """A winter belongs to the year of its January."""
    season, year = SEASONS[found[3]], None
    is_anaphor = found[2] or found[1] in ("previous", "following")
    if day := context.day_of(context.antecedent(Unit.YEAR)) if is_anaphor else context.today:
        # A season turns about the 21st, so in early June "last spring" is not the one just ending.
        current = (day.month - (day.day < 21)) // 3
        steps = steps_to(_ORDER.index(season), current, 4, found[1], context.direction)
        steps = 1 if found[1] == "this" and steps == -3 else steps
        year = day.year + (0 if found[2] else (current + steps) // 4)
    return Timex(f"{year_value(year)}-{season}")
