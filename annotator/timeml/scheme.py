"""The rules of annotation that a project works by."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from annotator.algebra import relations as allen
from annotator.algebra.algebras import ALLEN, Algebra
from annotator.algebra.relations import Relation
from annotator.timeml.labels import MEANINGS

_INCLUSIONS = {"DURING": allen.DURING, "DURING_INV": allen.CONTAINS}


@dataclass(frozen=True, kw_only=True)
class Scheme:
    """A scheme says which labels there are and how they are read. Every graph is built under one.

    >>> Scheme(dates=False, during_as_inclusion=True).meanings["DURING"] == allen.DURING
    True
    """

    dates: bool
    """Whether the values of time expressions constrain the graph. It has no default, so nobody can forget it."""
    during_as_inclusion: bool = False
    """By default DURING is read as SIMULTANEOUS, as TempEval-3's scorer reads it."""
    algebra: Algebra = ALLEN
    """The relations in which links are shown and answered."""
    labels: Mapping[str, Relation] = field(default_factory=lambda: MEANINGS, hash=False, repr=False)
    """Each label, with the Allen relations that it allows unless this scheme reads it otherwise."""

    @cached_property
    def meanings(self) -> Mapping[str, Relation]:
        """Each label, with the Allen relations that it allows under this scheme."""
        return {**self.labels, **_INCLUSIONS} if self.during_as_inclusion else self.labels


LINKS_ONLY = Scheme(dates=False)
"""TimeML as the published scorers read it. Models are trained and measured under this scheme."""
