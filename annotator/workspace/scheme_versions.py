"""A stored version of a scheme, and what a new scheme inherits from the earlier ones.

People edit guidelines in the app, and imports add pairs to the table. Each version therefore remembers what its
files supplied, so that supplying the same again undoes neither.
"""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from annotator.errors import InputError
from annotator.files import as_unicode
from annotator.formats.schemes import read_scheme
from annotator.timeml.links import Pair
from annotator.timeml.pairs import PairPolicy
from annotator.timeml.scheme import Scheme

Table = dict[str, tuple[Pair, ...]]


@dataclass(frozen=True, slots=True)
class SchemeVersion:
    """A version holds all that is needed to make a scheme again without its files."""

    name: str
    definition: str
    guidelines: str
    pairs: Table
    supplied_guidelines: str = ""
    """The digest of the guidelines that came with the definition, if any did."""
    supplied_pairs: dict[str, str] = field(default_factory=dict)
    """The digest of each story's pairs in the table that came with the definition."""

    @classmethod
    def as_supplied(cls, scheme: Scheme) -> "SchemeVersion":
        pairs = {story: tuple(own) for story, own in scheme.pairs.table.items()}
        digests = {story: _digest(own) for story, own in pairs.items()}
        name, guidelines = as_unicode(scheme.name), scheme.guidelines
        return cls(name, scheme.definition, guidelines, pairs, _digest(guidelines), digests)

    @property
    def has_edited_guidelines(self) -> bool:
        return _digest(self.guidelines) != self.supplied_guidelines

    @property
    def imported_pairs(self) -> Table:
        """The pairs of those stories for which an import has changed the table."""
        supplied = self.supplied_pairs
        return {story: own for story, own in self.pairs.items() if _digest(own) != supplied.get(story)}

    def asks_as(self, other: "SchemeVersion") -> bool:
        """Whether the two differ in their guidelines at most."""
        return (self.name, self.definition, self.pairs) == (other.name, other.definition, other.pairs)


@dataclass(frozen=True, slots=True)
class Succession:
    """A succession is the step from a workspace's scheme to one that is supplied, with what that inherits."""

    before: SchemeVersion
    supplied: SchemeVersion
    after: SchemeVersion
    keeps_imported_pairs: bool


def succeed(before: SchemeVersion, earlier: Iterable[SchemeVersion], supplied: SchemeVersion) -> Succession:
    """Work out what follows the version `before`. The `earlier` ones come latest first.

    A scheme that the workspace has had before, under the same name, resumes where it was left.
    """
    namesakes = (version for version in chain([before], earlier) if version.name == supplied.name)
    namesake = next(namesakes, None)
    keeps_pairs = namesake is before or _lists_alike(before, supplied)
    pairs = dict(supplied.pairs)
    for version in filter(None, [namesake, before if keeps_pairs else None]):
        for story, imported in version.imported_pairs.items():
            is_unchanged = supplied.supplied_pairs.get(story) == version.supplied_pairs.get(story)
            both = dict.fromkeys([*supplied.pairs.get(story, ()), *imported])
            pairs[story] = imported if is_unchanged else tuple(both)
    guidelines = _guidelines(before, chain([namesake] if namesake else [], namesakes), supplied)
    after = replace(supplied, guidelines=guidelines, pairs=pairs)
    return Succession(before, supplied, after, keeps_pairs)


def _guidelines(before: SchemeVersion, namesakes: Iterable[SchemeVersion], supplied: SchemeVersion) -> str:
    """Edited guidelines give way only to a file that has changed, or to those that this scheme had earlier."""
    wanted = supplied.supplied_guidelines
    resumed = next((version for version in namesakes if version.supplied_guidelines == wanted), None)
    if resumed and resumed.guidelines:
        return resumed.guidelines
    if before.supplied_guidelines == wanted or (before.has_edited_guidelines and not wanted):
        return before.guidelines
    return supplied.guidelines


def _lists_alike(first: SchemeVersion, second: SchemeVersion) -> bool:
    """A table replaces the rules for its stories, so it suits another scheme only if that has the same rules."""
    try:
        one, other = _policy(first), _policy(second)
    except InputError:
        return False
    return one.lists and other.lists and one.rules == other.rules


def _policy(version: SchemeVersion) -> PairPolicy:
    return read_scheme(version.definition, version.name).pairs


def _digest(content: str | Sequence[Pair]) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16] if content else ""
