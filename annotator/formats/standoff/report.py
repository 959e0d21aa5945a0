"""Telling the user what a conversion renamed and what it did not carry over, for a document or a batch."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from annotator.formats.standoff.naming import NO_NAMING, Naming, fold
from annotator.formats.standoff.record import Loss, Lost, Original
from annotator.timeml.wording import count, some_of

_MOST_NAMES = 40
_LONGEST_NAME = 60


@dataclass(frozen=True, slots=True)
class Conversion:
    """This records how one document was made from another format."""

    tool: str
    left_out: Counter[Loss] = field(default_factory=Counter)
    renamed: Counter[tuple[str, str]] = field(default_factory=Counter)
    """This counts the spans and links of each name that were read under another."""
    mapped: frozenset[str] = frozenset()
    """These are the folded names of the user's map that it has."""
    original: Original = ()
    examples: Mapping[Loss, str] = field(default_factory=dict)
    """These are the words of one span or link of each name that is not known."""
    lacking: Counter[str] = field(default_factory=Counter)
    """This counts the spans of another tool that lack each attribute which TimeML requires."""
    annotated: bool = False
    """Whether the file gave it any span, whether or not that was carried over."""
    in_thyme: bool = False
    """Whether it has THYME's labels, and they were read as TimeML's."""


class Tally:
    """A tally adds up the conversions of a batch."""

    def __init__(self, naming: Naming = NO_NAMING) -> None:
        self.naming = naming
        self.tools: Counter[str] = Counter()
        self.left_out: Counter[Loss] = Counter()
        self.renamed: Counter[tuple[str, str]] = Counter()
        self.lacking: Counter[str] = Counter()
        self.examples: dict[Loss, str] = {}
        self.notes: list[str] = []
        """These are about single documents, for a command that has no other place to say them."""
        self.in_thyme = False
        self._mapped: set[str] = set()

    def add(self, conversion: Conversion | None) -> None:
        if conversion:
            self.tools[conversion.tool] += 1
            self.left_out.update(conversion.left_out)
            self.renamed.update(conversion.renamed)
            self.lacking.update(conversion.lacking)
            for loss, words in conversion.examples.items():
                self.examples.setdefault(loss, words)
            self.in_thyme |= conversion.in_thyme
            self._mapped |= conversion.mapped

    def unknown(self) -> list[tuple[Loss, int]]:
        """List the names that the user could map, with the spans first and the commonest first."""
        found = self.left_out.most_common()
        return [item for kind in (Lost.SPAN, Lost.LINK) for item in found if item[0].kind is kind]

    def to_json(self) -> list[dict[str, str | int]]:
        return [{**loss._asdict(), "count": number} for loss, number in self.left_out.most_common()]

    def as_field(self) -> dict[str, list[dict[str, str | int]]]:
        """Return what a command adds to its JSON, which is nothing unless it converted a file."""
        return {"not_carried_over": self.to_json()} if self.tools else {}

    def lines(self, *, flags: bool = True) -> list[str]:
        """Return the report's sentences. With `flags`, they name the options of the command line."""
        lines = list(self.notes)
        if self.renamed:
            pairs = ((f"{shown(old)} as {new}", number) for (old, new), number in self.renamed.most_common())
            lines.append(f"Read under another name: {_listed(pairs)}.")
        if self.in_thyme:
            remedy = "give --scheme thyme" if flags else "choose the scheme thyme before you import"
            lines.append(f"THYME's labels allow more than TimeML's. To keep their meaning, {remedy}.")
        if self.lacking:
            lines.append(
                f"Spans lack attributes that TimeML requires: {_listed(self.lacking.items())}. TimeML files get "
                "placeholders for them, which tlinker neither scores nor learns from."
            )
        if self.left_out:
            lines += ["Not carried over:", *(f"    {line}" for line in describe_losses(self.left_out))]
        if flags and (unknown := self.unknown()):
            loss = unknown[0][0]
            example = "EVENT" if loss.kind is Lost.SPAN else "BEFORE"
            lines.append(f"To keep a name that is not known, add --map NAME={example}.")
        if unused := [name for name in self.naming.names if fold(name) not in self._mapped]:
            lines.append(f"The map changed nothing for {some_of(unused)}, which no converted file has.")
        return lines


def describe_losses(left_out: Counter[Loss]) -> list[str]:
    """Say what was left out, with a line for each kind."""
    lines = []
    for kind in Lost:
        named = [(shown(loss.name), number) for loss, number in left_out.most_common() if loss.kind is kind]
        if kind is Lost.OTHER:
            lines += [f"{name}: {number:,}" for name, number in named[:_MOST_NAMES]]
            if rest := named[_MOST_NAMES:]:
                lines.append(f"{count(len(rest), 'further kind')}: {sum(number for _, number in rest):,}")
        elif named:
            total = count(sum(number for _, number in named), kind)
            lines.append(f"{total} with a name that is not known: {_listed(named)}")
    return lines


def shown(name: str) -> str:
    """Make a name from a file fit for one line of a report."""
    name = "".join(character if character.isprintable() else " " for character in name[: 2 * _LONGEST_NAME])
    return name if len(name) < 2 * _LONGEST_NAME else f"{name[:_LONGEST_NAME]}…"


def _listed(counts: Iterable[tuple[str, int]]) -> str:
    return some_of([f"{name} ({number:,})" for name, number in counts], _MOST_NAMES)
