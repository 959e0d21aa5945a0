"""What the workspace knows about a document without reading it."""

from collections.abc import Mapping
from dataclasses import dataclass

from annotator.algebra.algebras import ALGEBRAS
from annotator.timeml.scheme import Scheme

SOLE_ANNOTATOR = ""
"""Whose log the workspace's own is. In a team, that is the first lead."""
ADJUDICATION = "adjudication"
"""Stands in place of a person for the log in which people's work is merged."""


@dataclass(frozen=True, slots=True)
class Progress:
    links: int
    answered: int
    open: int | None
    """Questions left; None until a model has looked at the document."""
    conflicts: int
    finished: bool
    comments: int = 0
    basis: str = ""
    """Changes whenever the links or spans do. For an adjudication, the `joint_basis` of what was merged."""


def joint_basis(bases: Mapping[str, str]) -> str:
    return " ".join(f"{owner}:{basis}" for owner, basis in sorted(bases.items()))


@dataclass(frozen=True, slots=True)
class Listing:
    id: int
    name: str
    digest: str
    location: str | None
    title: str
    events: int
    times: int
    warnings: int
    removed: bool
    progress: Progress
    edited_at: float | None


@dataclass(frozen=True, slots=True)
class Settings:
    """What a workspace's lead has chosen for all its documents, as it is stored."""

    model: str = "linear"
    """A shipped model's name, a round's name or a model's folder; empty for no proposals."""
    algebra: str = "allen"
    during_as_inclusion: bool = False
    dates: bool = True

    @property
    def scheme(self) -> Scheme:
        algebra = ALGEBRAS[self.algebra]
        return Scheme(dates=self.dates, during_as_inclusion=self.during_as_inclusion, algebra=algebra)
