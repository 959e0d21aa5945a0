"""What a search asks for, and the terms that an item must have to be a hit."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

from annotator.corpus.items import SOURCE, TARGET, Item, Sort, term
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

    sorts: tuple[Sort, ...]
    readings: tuple[tuple[Need, ...], ...]

    def reading_of(self, item: Item) -> int | None:
        """Return 0 for a hit as it is written, 1 for one that must be turned round, and None for no hit."""
        for turned, needs in enumerate(self.readings if item.name.startswith(self.sorts) else ()):
            if all(any(wanted in item.terms for wanted in need) for need in needs):
                return turned
        return None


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
        if self.spans:
            return Matcher((Sort.SPAN,), ((*self.source.needs(SOURCE, forms), *shared),))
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
        # SLINKs and ALINKs are found only by their relation.
        return Matcher(
            (Sort.LINK, Sort.OTHER_LINK) if self.relation else (Sort.LINK,), tuple(dict.fromkeys(needs))
        )

    def allows_text(self, name: str, text: str) -> bool:
        searched = folded(f"{name} {text}") if self.text else ""
        return all(phrase in searched for phrase in phrases_in(self.text))


def _wording(field: str, search: str) -> list[Need]:
    phrases = map(words_in, phrases_in(search))
    return [
        (term(field, wanted),) for words in phrases for wanted in [*map(" ".join, pairwise(words))] or words
    ]
