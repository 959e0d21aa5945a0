"""A parsed sentence as plain Python objects, so that no other package depends on spaCy's."""

from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(slots=True, eq=False)
class Token:
    """A word in a dependency tree. `tag` is a Penn tag and `dep` one of spaCy's English labels."""

    index: int
    start: int
    text: str
    lemma: str
    tag: str
    dep: str
    head: "Token | None" = field(default=None, repr=False)
    children: list["Token"] = field(default_factory=list, repr=False)

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def word(self) -> str:
        return self.text.lower()

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB") or self.tag == "MD"

    def attach_to(self, head: "Token") -> None:
        """Make this token the last of the head's children."""
        self.head = head
        head.children.append(self)

    def dependents(self, *labels: str) -> list["Token"]:
        return [child for child in self.children if child.dep in labels]

    def ancestors(self) -> Iterator["Token"]:
        """Yield the tokens from its head up to the root."""
        token = self.head
        while token is not None:
            yield token
            token = token.head

    def subtree(self, without: "frozenset[Token] | set[Token]" = frozenset()) -> list["Token"]:
        """This token and all below it in text order, less the branches headed by `without`."""
        found = [self]
        for token in found:
            found.extend(child for child in token.children if child not in without)
        return sorted(found, key=lambda token: token.index)


Sentence = list[Token]
