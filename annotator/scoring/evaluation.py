"""How many of people's answers a model would have given itself."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Evaluation:
    """A model decides whether to propose each answered pair, and which relation each linked one has.

    Where the scheme lists the pairs, it decides only the relations, and `pairs` is 0.
    """

    pairs: int
    pairs_right: int
    """Linked pairs that it proposes, and rejected pairs that it does not."""
    relations: int
    relations_right: int
    confusion: dict[str, dict[str, int]]
    """For each relation that people gave, how often the model gave each relation."""

    @property
    def accuracy(self) -> float | None:
        """The share of all its decisions that are right."""
        return share(self.pairs_right + self.relations_right, self.pairs + self.relations)

    @property
    def pair_accuracy(self) -> float | None:
        return share(self.pairs_right, self.pairs)

    @property
    def relation_accuracy(self) -> float | None:
        return share(self.relations_right, self.relations)


def share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
