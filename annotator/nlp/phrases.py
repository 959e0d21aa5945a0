"""The few words around an event that say what happened, as in "crews walked out"."""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from annotator.nlp.tokens import Token
from annotator.timeml.document import Document, Mention
from annotator.timeml.markables import Kind
from annotator.timeml.wording import mention_name

_SUBJECTS = ("nsubj", "nsubjpass", "expl")
_OBJECTS = ("dobj", "dative", "attr", "acomp", "oprd")
_MODIFIERS = ("compound", "amod", "nummod", "nmod", "quantmod", "poss", "case")
_RELATIVE = ("WP", "WDT")
_MOST_MODIFIERS, _ENOUGH_WORDS, _MOST_WORDS_ON_A_SIDE = 3, 7, 9
_WORDS_BEFORE = re.compile(r"(?<!\w)(?:\w[\w'’-]*\s+){0,2}(?:\w+['’-])?\Z")
_WORDS_AFTER = re.compile(r"(?:\s+\w[\w'’-]*){0,2}")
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
        key: _written(event, chooser.around(heads[key]))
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
        if verb.head and verb.dep == "xcomp":
            words += [*self._subject(verb.head), *_verb_group(verb.head), *self._objects(verb.head)]
        if len(words) < _ENOUGH_WORDS:
            words += self._complement(verb) or self._preposition(verb)
        return words

    def _subject(self, verb: Token) -> list[Token]:
        while verb.head and verb.dep in ("conj", "xcomp") and not verb.dependents(*_SUBJECTS):
            verb = verb.head
        subjects = [subject for subject in verb.dependents(*_SUBJECTS) if subject.tag not in _RELATIVE]
        if not subjects and verb.head and verb.dep in ("relcl", "acl"):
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
        words = [noun, *(child for child in noun.children if child.word in ("no", "neither", "-"))]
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
    if verb.head and verb.dep == "conj" and verb.tag == verb.head.tag and len(words) == 1:
        words += [] if verb.dependents(*_SUBJECTS) else verb.head.dependents("aux", "auxpass", "neg")
    return words


def _written(event: Mention, words: Iterable[Token]) -> Phrase:
    """Write the words in the order of the text, with a space wherever the text has anything between them."""
    chosen = sorted(set(words), key=lambda word: word.start)
    before = [(word.start, word.end, word.text) for word in chosen if word.end <= event.start]
    after = [(word.start, word.end, word.text) for word in chosen if word.start >= event.end]
    own = event.start, event.end, ""
    sides = [*before[-_MOST_WORDS_ON_A_SIDE:], own], [own, *after[:_MOST_WORDS_ON_A_SIDE]]
    return Phrase(
        *(
            side[0][2] + "".join(" " * (last[1] < word[0]) + word[2] for last, word in pairwise(side))
            for side in sides
        )
    )
