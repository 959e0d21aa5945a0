"""The rules of annotation that a project works by."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from annotator.algebra import relations as allen
from annotator.algebra.algebras import ALLEN, Algebra
from annotator.algebra.points import point_form
from annotator.algebra.relations import Relation
from annotator.timeml.attributes import Choices
from annotator.timeml.label_sets import LabelChoice, LabelSet, offered_in
from annotator.timeml.labels import CANNOT_TELL, MEANINGS, UNLABELLED, Meanings, label_in, label_name
from annotator.timeml.markables import Kind
from annotator.timeml.pairs import PairPolicy

DEFAULT_SCHEME = "timeml"
PRESETS = (DEFAULT_SCHEME, "timeline", "matres", "dense", "tempeval", "thyme")
_INCLUSIONS = {"DURING": allen.DURING, "DURING_INV": allen.CONTAINS}


class Measure(StrEnum):
    """A measure is the F1 that is customary for a scheme's corpus."""

    AWARENESS = "awareness"
    """TempEval-3's temporal awareness, which counts a link as right if it follows from the other side's."""
    LABELS = "labels"
    """Micro-F1 over the labels of the pairs, with VAGUE as one of them."""
    LABELS_WITHOUT_VAGUE = "labels-without-vague"
    """Micro-F1 in which VAGUE counts as no relation."""


class Layout(StrEnum):
    """A layout is the way in which a table of pairs is written."""

    PLAIN = "plain"
    MATRES = "matres"
    DENSE = "dense"


@dataclass(frozen=True, kw_only=True)
class Scheme:
    """A scheme says which pairs are asked, with which labels, and how those are read. Every graph has one.

    The defaults are the preset `timeml`. `annotator.formats.schemes` reads the others, and projects' own.

    >>> Scheme(dates=False, during_as_inclusion=True).meanings["DURING"] == allen.DURING
    True
    """

    dates: bool
    """Whether the values of time expressions constrain the graph. It has no default, so nobody can forget it."""
    during_as_inclusion: bool = False
    """By default DURING is read as SIMULTANEOUS, as TempEval-3's scorer reads it."""
    algebra: Algebra = ALLEN
    """The relations in which links are shown and answered. It is a `LabelSet` if the scheme has its own labels."""
    name: str = DEFAULT_SCHEME
    description: str = "TimeML's relations, on the pairs that an annotator would link."
    pairs: PairPolicy = field(default_factory=PairPolicy)
    attributes: Mapping[Kind, Choices] = field(default_factory=dict, hash=False)
    """The scheme's own attributes of events and times, each with `markables.OWN` before its name."""
    guidelines: str = field(default="", repr=False)
    """These are in Markdown."""
    tlinks: bool = True
    """Whether a label that has the name of a relType is stored as that relType, and so is exported as a TLINK."""
    measure: Measure = Measure.AWARENESS
    layout: Layout = Layout.PLAIN
    definition: str = field(default=f'extends = "{DEFAULT_SCHEME}"\n', repr=False)
    """The TOML from which it can be read again, apart from its guidelines and its table of pairs."""

    @property
    def has_own_labels(self) -> bool:
        return isinstance(self.algebra, LabelSet)

    @property
    def choices(self) -> Sequence[LabelChoice]:
        return offered_in(self.algebra)

    @cached_property
    def meanings(self) -> Mapping[str, Relation]:
        """Each label, with the Allen relations that it allows under this scheme."""
        own = self.algebra.classes if self.has_own_labels else {}
        inclusions = _INCLUSIONS if self.during_as_inclusion else {}
        return Meanings({**MEANINGS, **own, **inclusions}) if own or inclusions else MEANINGS

    @cached_property
    def by_label(self) -> Mapping[str, LabelChoice]:
        return {choice.label: choice for choice in self.choices}

    @cached_property
    def vague(self) -> str:
        """The label that "cannot tell" is stored as."""
        return next(
            (choice.label for choice in self.choices if choice.meaning == allen.ANYTHING), CANNOT_TELL
        )

    @cached_property
    def orders_starts_only(self) -> bool:
        """Whether none of its labels says anything of when an interval ends."""
        forms = (point_form(choice.meaning) for choice in self.choices)
        return all({early, late} == {0, 2} for form in forms for early, late, _ in form.edges)

    def translate(self, label: str) -> str | None:
        """Return the scheme's narrowest label that holds wherever any label does, or None if it has none.

        Every answer that claims no relation is the scheme's `vague`, but an unlabelled link is no answer.
        """
        if label in self.by_label:
            return label
        if label == UNLABELLED or label not in self.meanings:
            return None
        if self.meanings[label] == allen.ANYTHING:
            return self.vague
        name = self.algebra.nearest(self.meanings[label])
        return name and label_in(self.algebra, name)

    def implied(self, possible: Relation) -> str | None:
        """Return the one label that follows for a pair with these possible relations, or None if it is still open.

        It is `vague` if every other label is ruled out.
        """
        name = self.algebra.simple(possible)
        return label_in(self.algebra, name) if name else None if self.algebra.names(possible) else self.vague

    def name_of(self, label: str) -> str:
        """Return a label's name for tables, JSON lines and reports."""
        return self.by_label[label].name if label in self.by_label else label_name(label)

    def label_named(self, name: str) -> str | None:
        """Return the label that has this name in the scheme, whatever its case."""
        return next((choice.label for choice in self.choices if choice.name.upper() == name.upper()), None)


LINKS_ONLY = Scheme(dates=False)
"""TimeML as the published scorers read it. Models are trained and measured under this scheme."""
