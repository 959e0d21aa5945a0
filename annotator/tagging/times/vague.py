"""The past, the present and the future in general."""

from annotator.tagging.times.context import Context
from annotator.tagging.times.rules import Match, Rules, Timex, is_not_a_name
from annotator.tagging.times.tense import FUTURE, PAST

RULES = Rules(is_not_a_name)


@RULES.add(
    r"right now|now|currently|at present|presently|nowadays|these days|the present",
    "now|current|present|days",
    lambda context: (
        not context.followed_by(r"-\w+")
        and (context.written.lower() != "the present" or context.tag() == "NN")
    ),
)
@RULES.add(
    "the moment",
    "moment",
    lambda context: context.preceded_by("(?:at|for) ") and not context.followed_by(" (?:of|when)"),
)
@RULES.add("the time being", "being")
@RULES.add(
    "current",
    "current",
    lambda context: context.tag() == "JJ" and not context.followed_by("[ -](?:accounts?|affairs|assets)"),
)
def _present(found: Match, context: Context) -> Timex:
    return Timex("PRESENT_REF")


@RULES.add("(?:more |most )?recently|lately", "recent|lately")
@RULES.add("recent", "recent", lambda context: not context.preceded_by("(?:most|more) "))
@RULES.add(
    "the time",
    "time",
    lambda context: context.preceded_by("at ") and context.followed_by(r"[.,;]\W*\w*|\Z"),
)
@RULES.add("(?:a while|some time|a long time) ago", "ago")
@RULES.add("long ago", "ago", lambda context: not context.preceded_by("(?:as|how) "))
@RULES.add("the (?:recent |distant )?past", "past", lambda context: context.tag() == "NN")
def _past(found: Match, context: Context) -> Timex:
    return Timex("PAST_REF")


@RULES.add(
    "the (?:(?:near|foreseeable|distant|immediate) )?future",
    "future",
    lambda context: not context.followed_by(" of"),
)
@RULES.add("future", "future", lambda context: context.preceded_by("in ") and context.tag() == "NN")
@RULES.add(
    "soon|some ?day",
    "soon|day",
    lambda context: (
        not context.preceded_by("(?:as|too) ")
        and not context.followed_by(" after(?:wards?)?")
        and context.direction != PAST
    ),
)
@RULES.add("the (?:near|short) term", "term")
def _future(found: Match, context: Context) -> Timex:
    return Timex("FUTURE_REF")


@RULES.add("one day", "day")
def _one_day(found: Match, context: Context) -> Timex | None:
    token = context.token()
    is_adverb = token and token.dep == "npadvmod" and not context.preceded_by("(?:for|than|in) ")
    is_ahead = is_adverb and context.direction == FUTURE
    return Timex("FUTURE_REF") if is_ahead or context.preceded_by("(?:will|would|could|may|might) ") else None
