"""The marker models' features in plain words."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from annotator.timeml.wording import count

_GRAMMAR = {
    "ing-form": "-ing form",
    "en-form": "participle",
    "future": "with “will” or “would”",
    "ability": "with “can” or “could”",
    "possibility": "with “may” or “might”",
    "obligation": "with “must” or “should”",
    "perfective": "perfect",
    "imperfective": "neither perfect nor progressive",
    "negative": "negated",
    "affirmative": "not negated",
}
_ABSENT = {"finite": "no tense", "non-finite": "has a tense", "modality": "no modal verb"}
_TAGS = {
    "VB": "base form",
    "VBD": "past tense",
    "VBG": "-ing form",
    "VBN": "participle",
    "VBP": "present tense",
    "VBZ": "present tense in -s",
    "MD": "modal verb",
}
_PHRASES = {
    "NP": "noun phrase",
    "VP": "verb phrase",
    "ADJP": "adjective phrase",
    "ADVP": "adverb phrase",
    "PP": "prepositional phrase",
}
_ROLES = {
    **dict.fromkeys(["SUBJ", "nsubj"], "subject"),
    **dict.fromkeys(["OBJ", "dobj"], "object"),
    **dict.fromkeys(["IOBJ", "dative"], "indirect object"),
    **dict.fromkeys(["PP", "prep"], "preposition"),
    **dict.fromkeys(["ADV", "advmod"], "adverb"),
    "nsubjpass": "passive subject",
    "expl": "empty subject",
    "attr": "noun complement",
    "acomp": "adjective complement",
    "oprd": "object's complement",
    "agent": "passive agent",
    "prt": "particle",
    "npadvmod": "noun as adverb",
    "neg": "negation",
    "ccomp": "reported clause",
    "xcomp": "dependent verb",
    "group": "verb group",
}
_PLACEHOLDERS = {
    "NAME": "(a name)",
    "PERSON": "(a person's name)",
    "ORGANIZATION": "(an organisation's name)",
    "LOCATION": "(a place's name)",
    "YEAR": "(a year)",
    "NUMBER": "(a number)",
}
_PRONOUNS = frozenset("i you he she it we they".split())
# `rich_features` counts a clause's words in steps of three, and stops here.
_LONGEST = 24


def evidence_in_words(evidence: Iterable[tuple[str, float]]) -> list[tuple[str, float]]:
    """The features in words, strongest first. Those that say the same have their weights added."""
    weights: dict[str, float] = defaultdict(float)
    for feature, weight in evidence:
        weights[feature_in_words(feature)] += weight
    return sorted(weights.items(), key=lambda item: -item[1])


def feature_in_words(feature: str) -> str:
    """What a feature of `rich_features`, or of one of the paper's classes, says of a sentence.

    >>> feature_in_words("S main=NP:2"), feature_in_words("V both=lose + complete")
    ('main: 2 noun phrases', 'main: verb “lose”; subordinate: verb “complete”')
    """
    name, _, value = feature.partition("=")
    if words := _of_the_sentence(name, value):
        return words
    if name in _OF_BOTH:
        template, *parts = _OF_BOTH[name]
        values = re.split(r" \+ |, ", value, maxsplit=len(parts) - 1)
        return template.format(*(word(part) for word, part in zip(parts, values, strict=True)))
    first, _, rest = name.partition(" ")
    side, name = (first, rest) if first in ("main", "subordinate") else (rest, first)
    if side == "both":
        return _BOTH_CLAUSES.format(*map(_OF_A_CLAUSE[name][0], value.split(" + ", 1)))
    if name.startswith("kind of "):
        return f"{side}: {_ROLES[name.removeprefix('kind of ')]} {_meaning(value)}"
    wordings = _OF_A_CLAUSE[name]
    values = value.split(", ", len(wordings) - 1)
    return f"{side}: {', '.join(word(part) for word, part in zip(wordings, values, strict=True))}"


def _of_the_sentence(name: str, value: str) -> str | None:
    match name:
        case "comma before the gap":
            words = f"{'a' if value.startswith('True') else 'no'} comma before the gap"
            if clause := re.search(r"that is (.*) and (first|second)$", value):
                words += f"; subordinate: {_form(clause[1])}, {_position(clause[2])}"
            return words
        case "word before the gap" | "words before the gap":
            words = value.replace("(start)", "").strip()
            if "(start)" in value:
                return f"only “{words}” before the gap" if words else "the gap opens the sentence"
            return f"“{words}” before the gap"
        case "word after the gap" | "words after the gap":
            return f"“{value.replace('(end)', '').strip()}” after the gap"
        case "position" | "P subordinate":
            return f"subordinate: {_position(value)}"
        case "same subject" | "same verb":
            return f"the clauses {'have' if value == 'True' else 'do not have'} the {name}"
        case "shared nouns":
            return f"the clauses share {('no noun', 'a noun', 'several nouns')[int(value)]}"
    return None


def _word(words: str) -> str:
    if words in _PLACEHOLDERS:
        return _PLACEHOLDERS[words]
    return f"“{' '.join(_PLACEHOLDERS.get(word, word) for word in words.split(' '))}”"


def _named(kind: str) -> Callable[[str], str]:
    return lambda word: f"{kind} {_word(word)}"


def _meaning(sense: str) -> str:
    """WordNet files its most general nouns under "Tops"."""
    if sense in ("-", "noun"):
        return "of an unknown kind"
    return "of a general kind" if sense.lower() == "tops" else f"of the kind {_word(sense)}"


def _verb_sense(sense: str) -> str:
    return f"verb {_meaning(sense)}"


def _verb_class(levin: str) -> str:
    """A class is named like "51.1-advance", after one of its verbs."""
    return "verb of an unknown class" if levin == "-" else f"verb like “{levin.split('-', 1)[-1]}”"


def _form(form: str) -> str:
    return " ".join(_GRAMMAR.get(value, value) for value in form.split()) or "no tense"


def _signature(slot: str) -> str:
    dimension, _, value = slot.partition(":")
    return _ABSENT[dimension] if value == "0" else _GRAMMAR.get(value, value)


def _group(group: str) -> str:
    *auxiliaries, tag = group.split(" ")
    form = _TAGS.get(tag, "verb")
    return f"“{' '.join(auxiliaries)}” + {form}" if auxiliaries else f"bare {form}"


def _subject(kind: str) -> str:
    if kind == "-":
        return "no subject"
    return f"subject {_word(kind) if kind in _PRONOUNS or kind == 'NAME' else _meaning(kind)}"


def _phrases(slot: str) -> str:
    phrase, _, number = slot.partition(":")
    return count(int(number), _PHRASES[phrase])


def _arguments(slots: str) -> str:
    names = [_ROLES[slot] for slot in slots.split() if slot != "none"]
    return f"verb with {' and '.join(names)}" if names else "verb with no subject or object"


def _dependent(role: str) -> str:
    name, _, word = role.partition(":")
    return _group(word) if name == "group" else f"{_ROLES[name]} {_word(word)}"


def _role(name: str) -> str:
    return f"has {'an' if _ROLES[name][0] in 'aeiou' else 'a'} {_ROLES[name]}"


def _length(least: str) -> str:
    if int(least) == _LONGEST:
        return f"{least} words or more"
    return f"{max(1, int(least))} to {int(least) + 2} words"


def _position(order: str) -> str:
    return f"comes {order}"


_verb = _named("verb")
_OF_A_CLAUSE: dict[str, tuple[Callable[[str], str], ...]] = {
    **dict.fromkeys(["T", "signature"], (_signature,)),
    **dict.fromkeys(["V", "verb"], (_verb,)),
    **dict.fromkeys(["V_W", "verb sense"], (_verb_sense,)),
    **dict.fromkeys(["V_L", "verb class"], (_verb_class,)),
    **dict.fromkeys(["S", "phrases"], (_phrases,)),
    **dict.fromkeys(["R", "arguments"], (_arguments,)),
    **dict.fromkeys(["W", "word"], (_named("word"),)),
    "N": (_named("noun"),),
    "N_W": (lambda sense: f"noun {_meaning(sense)}",),
    "A": (_named("adjective"),),
    "form": (_form,),
    "subject": (_subject,),
    "length": (_length,),
    "dependent": (_dependent,),
    "role": (_role,),
    "other verb": (_named("further verb"),),
    "words": (_named("words"),),
    "verb and form": (_verb, _form),
    "verb sense and form": (_verb_sense, _form),
    "verb and subject": (_verb, _subject),
    "verb and dependent": (_verb, _dependent),
}
_BOTH_CLAUSES = "main: {}; subordinate: {}"
_OF_BOTH: dict[str, tuple[str, *tuple[Callable[[str], str], ...]]] = {
    "verb forms": (_BOTH_CLAUSES, _form, _form),
    "verb forms and position": (_BOTH_CLAUSES + ", {}", _form, _form, _position),
    "verb groups": (_BOTH_CLAUSES, _group, _group),
    "verbs": (_BOTH_CLAUSES, _verb, _verb),
    "verb senses": (_BOTH_CLAUSES, _verb_sense, _verb_sense),
    "subjects": (_BOTH_CLAUSES, _subject, _subject),
    "main verb and subordinate form": (_BOTH_CLAUSES, _verb, _form),
    "main form and subordinate verb": (_BOTH_CLAUSES, _form, _verb),
    "main verb and position": (_BOTH_CLAUSES, _verb, _position),
    "subordinate verb and position": ("subordinate: {}, {}", _verb, _position),
    "subordinate form and position": ("subordinate: {}, {}", _form, _position),
}
