"""The few words around an event that say what happened, as in "crews walked out"."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from annotator.nlp.tokens import Token
from annotator.timeml.document import Document, Mention
from annotator.timeml.markables import Kind
from annotator.timeml.wording import mention_name

_SUBJECTS = ("nsubj", "nsubjpass", "expl")
_OBJECTS = ("dobj", "dative", "attr", "acomp", "oprd")
_MODIFIERS = ("compound", "amod", "nummod", "nmod", "quantmod", "poss", "case")
# The parser often takes these for adverbs.
_PARTICLES = frozenset("out up down off back apart away home".split())
_RELATIVE = ("WP", "WDT")
_MOST_MODIFIERS, _ENOUGH_WORDS, _MOST_WORDS_ON_A_SIDE = 3, 7, 9
_WORDS_BEFORE = re.compile(r"(?<!\w)(?:\w[\w'’-]*\s+){0,2}(?:\w+['’-])?\Z")
_WORDS_AFTER = re.compile(r"(?:\s+\w[\w'’-]*){0,2}")
_HYPHENATED_BEFORE, _HYPHENATED_AFTER = re.compile(r"(?:\w+-)+\Z"), re.compile(r"(?:-\w+)+")
_WORDLIKE = re.compile(r"[^\W_]|[$£€¥%'’]")
_SIGHT = 60


class Phrase(NamedTuple):
    """A phrase is what stands before an event's own words and after them, with the spaces between."""

    before: str = ""
    after: str = ""


Phrases = Mapping[str, Phrase]


def phrase_of(document: Document, phrases: Phrases, mention: str) -> str:
    """Return a mention's words within its phrase, or alone if it has none."""
    before, after = phrases.get(mention, Phrase())
    return f"{before}{mention_name(document, mention)}{after}"


def phrases_from_parse(document: Document, heads: Mapping[str, Token]) -> Phrases:
    """Make each event's phrase from its tree. `heads` gives the word that heads each mention."""
    times = {heads[key] for key, time in document.mentions.items() if time.kind is Kind.TIME and key in heads}
    chooser = _Chooser(times)
    return {
        key: _written(document.text, event, chooser.around(heads[key]))
        for key, event in document.mentions.items()
        if event.kind is Kind.EVENT and event.text and key in heads
    }


def phrases_from_neighbours(document: Document) -> Phrases:
    """Where there is no parse, take two words on each side, short of any punctuation."""
    phrases = {}
    for key, event in document.mentions.items():
        if event.kind is Kind.EVENT and event.text:
            first, last = document.sentences[document.sentence_at(event.end - 1)]
            before = _WORDS_BEFORE.search(document.text, max(first, event.start - _SIGHT), event.start)
            after = _WORDS_AFTER.match(document.text, event.end, min(last, event.end + _SIGHT))
            phrases[key] = Phrase(*(re.sub(r"\s+", " ", side[0]) if side else "" for side in (before, after)))
    return phrases


class _Chooser:
    """The chooser picks a phrase's words. It leaves out the times, since a chronology gives those itself."""

    def __init__(self, times: Collection[Token]) -> None:
        self._times = times

    def around(self, word: Token) -> list[Token]:
        head = word.head
        if head and word.dep in ("acomp", "attr", "oprd"):
            return [*self._subject(head), *_verb_group(head), *self._named(word), *self._preposition(word)]
        if head and word.dep in _MODIFIERS:
            return [word, *self._named(head)]
        if word.is_verb:
            return self._clause(word)
        words = [*self._named(word), *word.dependents("det")]
        return words + (self._preposition(word) or self._complement(word))

    def _clause(self, verb: Token) -> list[Token]:
        words = [*self._subject(verb), *_verb_group(verb), *self._objects(verb)]
        if len(words) < _ENOUGH_WORDS:
            words += self._complement(verb) or self._preposition(verb)
        return words

    def _subject(self, verb: Token) -> list[Token]:
        while verb.head and verb.dep == "conj" and not verb.dependents(*_SUBJECTS):
            verb = verb.head
        subjects = verb.dependents(*_SUBJECTS)
        if verb.head and verb.dep in ("relcl", "acl") and all(word.tag in _RELATIVE for word in subjects):
            subjects = [verb.head]
        return [word for subject in subjects for word in self._named(subject)]

    def _objects(self, verb: Token) -> list[Token]:
        objects = (child for child in verb.dependents(*_OBJECTS) if child.index > verb.index)
        return [word for child in objects for word in self._named(child)]

    def _complement(self, word: Token) -> list[Token]:
        """Return the gist of what was said, planned or agreed."""
        for verb in word.dependents("xcomp", "ccomp", *(() if word.is_verb else ("acl",))):
            subject = self._subject(verb) if verb.dep == "ccomp" else []
            return [*subject, *_verb_group(verb), *(self._objects(verb) or self._preposition(verb))]
        return []

    def _preposition(self, word: Token) -> list[Token]:
        for preposition in word.dependents("agent", "prep"):
            objects = [token for noun in preposition.dependents("pobj") for token in self._named(noun)]
            if objects and preposition.index > word.index:
                return [preposition, *objects]
        return []

    def _named(self, noun: Token, *, whole: bool = True) -> list[Token]:
        """Return a noun with its nearest modifiers and, if `whole`, with an "of" that follows."""
        if noun in self._times:
            return []
        modifiers = [child for child in noun.dependents(*_MODIFIERS) if child not in self._times]
        modifiers = [child for child in modifiers if child.index < noun.index or child.dep == "case"]
        words = [noun, *(child for child in noun.children if child.word in ("no", "neither"))]
        for modifier in modifiers[-_MOST_MODIFIERS:]:
            words += self._named(modifier, whole=False)
        for preposition in noun.dependents("prep") if whole and len(words) < _MOST_MODIFIERS else ():
            objects = preposition.dependents("pobj") if preposition.word == "of" else []
            if named := [word for other in objects for word in self._named(other, whole=False)]:
                words += [preposition, *named]
        return words


def _verb_group(verb: Token) -> list[Token]:
    """A verb after "and" has the auxiliaries of the first, and with them its "not" or "may"."""
    words = [verb, *verb.dependents("aux", "auxpass", "neg", "prt")]
    words += (
        child
        for child in verb.dependents("advmod", "prep")
        if child.word in _PARTICLES and not child.dependents("pobj", "prep")
    )
    if verb.head and verb.dep == "conj" and verb.tag == verb.head.tag and len(words) == 1:
        words += [] if verb.dependents(*_SUBJECTS) else verb.head.dependents("aux", "auxpass", "neg")
    return words


def _written(text: str, event: Mention, words: Iterable[Token]) -> Phrase:
    """Write whole words in the order of the text, with a space wherever the text has anything between them."""
    pieces: list[tuple[int, int]] = []
    spans = [
        (event.start, event.end),
        *((word.start, word.end) for word in words if _WORDLIKE.search(word.text)),
    ]
    for start, end in sorted(spans):
        start = (
            found.start()
            if (found := _HYPHENATED_BEFORE.search(text, max(0, start - _SIGHT), start))
            else start
        )
        end = found.end() if (found := _HYPHENATED_AFTER.match(text, end, end + _SIGHT)) else end
        while pieces and start <= pieces[-1][1]:
            first, last = pieces.pop()
            start, end = min(start, first), max(end, last)
        pieces.append((start, end))
    before = [text[start : min(end, event.start)] for start, end in pieces if start <= event.start]
    after = [text[max(start, event.end) : end] for start, end in pieces if end >= event.end]
    return Phrase(
        " ".join(before[-_MOST_WORDS_ON_A_SIDE - 1 :]), " ".join(after[: _MOST_WORDS_ON_A_SIDE + 1])
    )
