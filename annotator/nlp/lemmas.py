"""Lemmas from spaCy's rules, which are run once for each word with its tag and its dependency."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

RULES = ("attribute_ruler", "lemmatizer")
"""These steps of the pipeline take nearly half of its time if they run on every word."""
_MOST_KEPT = 200_000
_Word = tuple[str, str, str]


class Lemmatiser:
    """A lemmatiser gives the lemmas that the whole pipeline would, in lower case. It is not safe between threads."""

    def __init__(self, nlp: "Language") -> None:
        from spacy.matcher import Matcher

        self._vocabulary = nlp.vocab
        self._steps: list[Any] = [nlp.get_pipe(name) for name in RULES]
        ruler, lemmatizer = self._steps
        self._special = Matcher(nlp.vocab)
        """This finds the few words that a rule reads together with a neighbour, as in "gonna", and blank words."""
        patterns = [pattern for rule in ruler.patterns for pattern in rule["patterns"] if len(pattern) > 1]
        self._special.add("special", [*patterns, [{"IS_SPACE": True}]])
        # spaCy keeps the known words in lists, which it searches from the start for each new word.
        index = lemmatizer.lookups.get_table("lemma_index")
        for part_of_speech, words in list(index.items()):
            index[part_of_speech] = frozenset(words)
        self._known: dict[_Word, str] = {}

    def lemmas(self, doc: "Doc") -> list[str]:
        """Return a lemma for each word of a tagged and parsed sentence."""
        if self._special(doc):
            return self.by_rules(doc)
        if len(self._known) > _MOST_KEPT:
            self._known.clear()
        words = [(word.text, word.tag_, word.dep_) for word in doc]
        if new := [word for word in dict.fromkeys(words) if word not in self._known]:
            together = self._as_doc(new)
            if self._special(together):
                return self.by_rules(doc)
            self._known.update(zip(new, self.by_rules(together), strict=True))
        return [self._known[word] for word in words]

    def by_rules(self, doc: "Doc") -> list[str]:
        for step in self._steps:
            doc = step(doc)
        return [word.lemma_.lower() for word in doc]

    def _as_doc(self, words: Sequence[_Word]) -> "Doc":
        from spacy.tokens import Doc

        texts, tags, dependencies = map(list, zip(*words, strict=True))
        return Doc(self._vocabulary, words=texts, tags=tags, deps=dependencies, heads=[0] * len(words))
