"""Saying in a few words why the linear model chose a relation.

A feature can weigh for a relation that its plain meaning speaks against. So each cue has the relations that a
reader would accept it for, and is never given as the reason for another. A reason names its mentions, so that it
stays true when the pair is shown from its other end.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from annotator.algebra.algebras import BRUCE, TEMPEVAL
from annotator.algebra.relations import ANYTHING, EQUALS, Relation, converse
from annotator.markers.mapping import RELATIONS
from annotator.relations.analysis import Node
from annotator.relations.clauses import reads_like
from annotator.relations.estimates import USUAL
from annotator.relations.signals import LOCATING, SIGNAL_WORDS, quote_signal
from annotator.timeml.labels import MEANINGS

_EARLIER, _LATER = TEMPEVAL.classes["before"], TEMPEVAL.classes["after"]
_OVERLAPPING = ANYTHING & ~_EARLIER & ~_LATER
_NOT_LATER, _NOT_EARLIER = _EARLIER | _OVERLAPPING, _LATER | _OVERLAPPING

# In these three tables, the relations are those of the mention that has the cue to the other mention.
_AGAINST_DATE = {
    "before": ("earlier than the document", _EARLIER),
    "after": ("later than the document", _LATER),
    "same day": ("on the document's day", _OVERLAPPING),
    "includes": ("around the document's date", _OVERLAPPING),
    "PRESENT_REF": ("in the present", _OVERLAPPING),
    "PAST_REF": ("in the past", _EARLIER),
    "FUTURE_REF": ("in the future", _LATER),
}
_TENSES = {"past": _NOT_LATER, "future": _NOT_EARLIER}
_ADVERBS = {
    **dict.fromkeys(
        "already earlier previously recently once formerly initially originally first last previous former "
        "recent past".split(),
        _NOT_LATER,
    ),
    **dict.fromkeys(
        "then later soon eventually finally subsequently afterward afterwards next future".split(),
        _NOT_EARLIER,
    ),
    **dict.fromkeys("still now currently current meanwhile".split(), _OVERLAPPING),
}
_FORMS = {
    "noun": "a noun",
    "adjective": "an adjective",
    "infinitive": "an infinitive",
    "ing-form": "an -ing form",
    "en-form": "a participle",
    "other": "not a verb",
    "0": "a verb with no tense",
}
_TENSE_ORDER = ("past", "present", "future")
# A cue that a reader would check first is named in preference to a somewhat heavier one that they would not.
_SIGNAL = _CALENDAR = _MOST_SALIENT = 3.0
_SAME = _ANCHOR = 2.0
_LEMMA = 0.5


@dataclass(frozen=True, slots=True)
class Cue:
    """A cue is a feature put into words."""

    words: str
    supports: Relation = ANYTHING
    """The relations from source to target for which it can be given as the reason."""
    salience: float = 1.0


def explain(evidence: Iterable[tuple[str, float]], source: Node, label: str, target: Node) -> str:
    """Word the weightiest feature that plainly supports `label`, given each feature's weight for it."""
    best, strongest = USUAL, 0.0
    for feature, weight in evidence:
        if weight * _MOST_SALIENT <= strongest:
            break
        cue = _cue(feature, source, target)
        if cue and cue.supports & MEANINGS[label] and weight * cue.salience > strongest:
            best, strongest = cue.words, weight * cue.salience
    return best


def _cue(feature: str, source: Node, target: Node) -> Cue | None:
    template, _, value = feature.partition("=")
    name, values = template.strip("12 "), value.split("|")
    if "1" in template:
        return _mention_cue(name, values, source, target)
    if "2" in template:
        cue = _mention_cue(name, values, target, source)
        return cue and Cue(cue.words, converse(cue.supports), cue.salience)
    return _pair_cue(name, values, source, target)


def _mention_cue(template: str, values: list[str], node: Node, other: Node) -> Cue | None:
    """A cue of one mention, with the relations that it supports from that mention to the other."""
    name = _quoted(node)
    match template, values:
        case (("near signal" | "opener"), [word]) if word not in ("-", "that"):
            if labels := SIGNAL_WORDS.get(word) or RELATIONS.get(word):
                return Cue(quote_signal(word, node), converse(_any_of(labels)), _SIGNAL)
            return Cue(f"{name} comes with “{word}”", _OVERLAPPING if word in LOCATING else ANYTHING, _SIGNAL)
        case "adverb", [word]:
            return Cue(f"{name} comes with “{word}”", _ADVERBS.get(word, ANYTHING), _SIGNAL)
        case (("anchor" | "inherited anchor" | "category"), [order]) if order in _AGAINST_DATE:
            words, against_date = _AGAINST_DATE[order]
            dated = "" if template == "category" else "dated "
            # What is dated in the present may stand anyhow to a mention other than the date.
            loosely = ANYTHING if against_date == _OVERLAPPING else against_date | _OVERLAPPING
            return Cue(f"{name} is {dated}{words}", against_date if other.is_date else loosely, _ANCHOR)
        case "form", [form] if node.is_event:
            return Cue(f"{name} is {_form(form)}", _TENSES.get(_tense(form), ANYTHING))
        case "tense", [form] if form != "-":
            return Cue(f"the clause of {name} is {_form(form)}", _TENSES.get(_tense(form), ANYTHING))
        case "governor", [_]:
            return Cue(f"{_quoted(other)} depends on {name}")
        case "lemma", [_]:
            return Cue(f"usual for {name}", salience=_LEMMA)
    return None


def _pair_cue(template: str, values: list[str], source: Node, target: Node) -> Cue | None:
    match template, values:
        case "calendar", ["equals"]:
            return Cue("their dates are the same", _OVERLAPPING, _CALENDAR)
        case "calendar", [order] if order in BRUCE.classes:
            return Cue("their dates compare that way", BRUCE.classes[order], _CALENDAR)
        case "same", ["stem"]:
            return Cue("the two words have one stem", EQUALS, _SAME)
        case "same", [sameness] if sameness != "no":
            return Cue("the same word is used twice", EQUALS, _SAME)
        case "forms", [first, second] if target.is_event:
            if first == second and _tense(first) not in _FORMS:
                return Cue(f"both are {first}")
            words = f"{_quoted(source)} is {_form(first)}, {_quoted(target)} is {_form(second)}"
            return Cue(words, _by_tenses(_tense(first), _tense(second)))
        case "marker", [marker, _]:
            return Cue(reads_like(source, marker, target), _any_of(RELATIONS[marker]))
    return None


def _by_tenses(first: str, second: str) -> Relation:
    if first == second or first not in _TENSE_ORDER or second not in _TENSE_ORDER:
        return ANYTHING
    return _NOT_LATER if _TENSE_ORDER.index(first) < _TENSE_ORDER.index(second) else _NOT_EARLIER


def _any_of(labels: Iterable[str]) -> Relation:
    return sum({MEANINGS[label] for label in labels})


def _tense(form: str) -> str:
    """A form is a tense or a part of speech, and perhaps an aspect after it."""
    return form.partition(" ")[0]


def _form(form: str) -> str:
    return _FORMS.get(_tense(form), form)


def _quoted(node: Node) -> str:
    return f"“{node.mention.text}”"
