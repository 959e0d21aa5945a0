"""What a search asks for, and the terms that an item must have to be a hit."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from operator import or_

from annotator.corpus.items import SOURCE, TARGET, Postings, Sort, items_with, term
from annotator.errors import InputError
from annotator.text.searching import folded, phrases_in, words_in

Need = tuple[str, ...]
"""An item must have one of these terms."""
Forms = Callable[[str], Collection[str]]
"""This gives the inflected forms of a lemma."""


@dataclass(frozen=True, slots=True)
class End:
    """This describes a span, or one end of a link. An empty field allows anything."""

    words: str = ""
    lemma: str = ""
    kind: str = ""
    attributes: tuple[str, ...] = ()
    """Each is written as name=value."""

    def needs(self, end: str, forms: Forms) -> Iterator[Need]:
        yield from _wording(end, self.words)
        for lemma in words_in(self.lemma):
            given = (term(f"{end}.{name}", lemma) for name in ("stem", "lemma"))
            yield *(term(end, form) for form in sorted({lemma, *forms(lemma)})), *given
        if self.kind:
            yield (term(f"{end} kind", self.kind),)
        for attribute in self.attributes:
            name, equals, value = attribute.partition("=")
            if not (equals and name.strip() and value.strip()):
                raise InputError(attribute, "an attribute needs a name and a value, as in class=REPORTING.")
            yield (term(f"{end}.{name.strip()}", value),)


@dataclass(frozen=True, slots=True)
class Matcher:
    """A matcher holds what an item needs if it is read as it is written and, for a link, if it is turned round."""

    spans: bool
    readings: tuple[tuple[Need, ...], ...]

    def count(self, terms: str) -> int:
        """Count the hits in the `terms` of some postings."""
        return reduce(or_, self._found(terms)).bit_count()

    def hits(self, postings: Postings) -> list[tuple[str, bool]]:
        """List the hits, each as its item's name and whether it must be turned round."""
        found = self._found(postings.terms)
        either = reduce(or_, found)
        return [(name, not found[0] >> at & 1) for at, name in enumerate(postings.names) if either >> at & 1]

    def _found(self, terms: str) -> list[int]:
        found = []
        for needs in self.readings:
            items = -1
            for need in needs:
                if not (items := items & reduce(or_, [items_with(terms, wanted) for wanted in need])):
                    break
            found.append(items)
        return found


@dataclass(frozen=True, slots=True)
class Query:
    """A query describes the links, or the spans, to find. A span is described by `source`."""

    spans: bool = False
    relation: str = ""
    as_written: bool = False
    """Whether to leave out the links that say the same from their other end."""
    source: End = End()
    target: End = End()
    signal: str = ""
    origin: str = ""
    in_conflict: bool = False
    text: str = ""
    """Only the documents that have these words and quoted phrases, in their name or text, are searched."""

    def matcher(self, forms: Forms) -> Matcher:
        """Raise an InputError if an attribute is not written as name=value."""
        shared: list[Need] = [(term("origin", self.origin),)] if self.origin else []
        shared += [(term("conflict"),)] if self.in_conflict else []
        shared += [] if self.spans else _wording("signal", self.signal)
        # SLINKs and ALINKs are found only by their relation.
        if self.spans or not self.relation:
            shared.append((term("is", Sort.SPAN if self.spans else Sort.LINK),))
        if self.spans:
            return Matcher(True, ((*self.source.needs(SOURCE, forms), *shared),))
        readings = [("relation", SOURCE, TARGET), ("converse", TARGET, SOURCE)]
        needs = (
            (
                *([(term(field, self.relation),)] if self.relation else []),
                *self.source.needs(source, forms),
                *self.target.needs(target, forms),
                *shared,
            )
            for field, source, target in (readings[:1] if self.as_written else readings)
        )
        return Matcher(False, tuple(dict.fromkeys(needs)))

    def allows_text(self, name: str, text: str) -> bool:
        searched = folded(f"{name} {text}") if self.text else ""
        return all(phrase in searched for phrase in phrases_in(self.text))


def _wording(field: str, search: str) -> list[Need]:
    phrases = map(words_in, phrases_in(search))
    return [
        (term(field, wanted),) for words in phrases for wanted in [*map(" ".join, pairwise(words))] or words
    ]
