"""Seasons, as they fall in the northern hemisphere."""

from annotator.tagging.times.completing import complete_year, steps_to
from annotator.tagging.times.context import Context
from annotator.tagging.times.periods import SEASON_MONTHS, Day, year_value
from annotator.tagging.times.rules import Match, Rules, Timex
from annotator.tagging.times.words import DEICTIC, SEASON, SEASONS, THROUGH, WHICH, YEAR, YEAR_PHRASE
from annotator.tagging.times.years import year_of

RULES = Rules()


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
    if context.followed_by(
        rf"{THROUGH}(?:\w+ ){{0,2}}{SEASON}| (?:offensive|campaign)s?"
    ) or context.preceded_by(SEASON + THROUGH):
        return True
    return bool(context.preceded_by("(?:in|during|by|until|since|for|through|over|early|late|mid)[ -]"))


@RULES.add(rf"(?:the )?({SEASON})(?: of)? ({YEAR_PHRASE})", SEASON)
def _season_of_year(found: Match, context: Context) -> Timex:
    return Timex(f"{year_value(year_of(found[2], context))}-{SEASONS[found[1]]}")


@RULES.add(rf"(?:the )?(winter|summer)(?: of)? ({YEAR})[-/](?:\d\d)?(\d\d)", SEASON)
def _season_across_years(found: Match, context: Context) -> Timex | None:
    later = int(found[2]) + 1
    return Timex(f"{year_value(later)}-{SEASONS[found[1]]}") if later % 100 == int(found[3]) else None


@RULES.add(
    rf"(?:({WHICH}|(?:the )?(?:{DEICTIC}|coming|past|previous|following)) |the )?({SEASON})",
    SEASON,
    _is_a_season,
)
def _season(found: Match, context: Context) -> Timex:
    """A winter belongs to the year of its January."""
    which, season = found[1], SEASONS[found[2]]
    month = SEASON_MONTHS[season]

    def by_date(today: Day) -> int:
        # A season turns about the 21st, so in early June "last spring" is not the one just ending.
        current = (today.month - (today.day < 21)) // 3
        steps = steps_to(month // 3, current, 4, which, context.direction)
        return today.year + (current + (1 if which == "this" and steps == -3 else steps)) // 4

    return Timex(f"{year_value(complete_year(month, which, context, by_date))}-{season}")
