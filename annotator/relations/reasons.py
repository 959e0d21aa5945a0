"""Saying in a few words why the linear model chose a relation."""

from collections.abc import Iterable

from annotator.relations.analysis import Node

_AGAINST_DATE = {
    "before": "earlier than the document",
    "after": "later than the document",
    "same day": "on the document's day",
    "includes": "around the document's date",
    "PRESENT_REF": "in the present",
    "PAST_REF": "in the past",
    "FUTURE_REF": "in the future",
}
_FORMS = {
    "noun": "a noun",
    "adjective": "an adjective",
    "infinitive": "an infinitive",
    "ing-form": "an -ing form",
    "en-form": "a participle",
    "other": "not a verb",
}
# A cue that a reader would check first is named in preference to a somewhat heavier one that they would not.
_SALIENCE = {"signal": 3.0, "calendar": 3.0, "same": 2.0, "anchor": 2.0, "lemma": 0.5}


def explain(evidence: Iterable[tuple[str, float]], source: Node, target: Node) -> str:
    """Word the weightiest feature that has a plain wording, given each feature's weight for the relation."""
    best, strongest = "", 0.0
    for feature, weight in evidence:
        if weight * max(_SALIENCE.values()) <= strongest:
            break
        cue, words = _word(feature, source, target)
        if words and weight * _SALIENCE.get(cue, 1.0) > strongest:
            best, strongest = words, weight * _SALIENCE.get(cue, 1.0)
    return best or "the usual relation for such a pair"


def _word(feature: str, source: Node, target: Node) -> tuple[str, str]:
    template, _, value = feature.partition("=")
    values = value.split("|")
    node = target if "2" in template else source
    name, other = (f"“{each.mention.text}”" for each in (node, source if node is target else target))
    match template.strip("12 "), values:
        case (("near signal" | "opener"), [word]) if word not in ("-", "that"):
            return "signal", f"{name} comes with “{word}”"
        case "calendar", [order] if order not in ("-", "unknown"):
            return (
                "calendar",
                "their dates are the same" if order == "equals" else "their dates compare that way",
            )
        case "same", [sameness] if sameness != "no":
            return "same", "the same word is used twice"
        case (("anchor" | "inherited anchor"), [order]) if order in _AGAINST_DATE:
            return "anchor", f"{name} is dated {_AGAINST_DATE[order]}"
        case "category", [order] if order in _AGAINST_DATE:
            return "anchor", f"{name} is {_AGAINST_DATE[order]}"
        case "forms", [first, second] if target.is_event:
            both = f"{name} is {_FORMS.get(first, first)}, {other} is {_FORMS.get(second, second)}"
            return "form", f"both are {first}" if first == second and first not in _FORMS else both
        case "form", [form] if node.is_event:
            return "form", f"{name} is {_FORMS.get(form, form)}"
        case "tense", [tense] if tense != "-":
            return "form", f"the clause of {name} is {tense}"
        case "governor", [_]:
            return "syntax", f"{other} depends on {name}"
        case "marker", [marker, _]:
            return "marker", f"reads like “{marker}”"
        case "adverb", [word]:
            return "signal", f"{name} comes with “{word}”"
        case "lemma", [_]:
            return "lemma", f"usual for {name}"
    return "", ""
