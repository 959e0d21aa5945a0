"""What the workspace knows about a document without reading it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from annotator.algebra.algebras import ALGEBRAS
from annotator.learning.shipped import DEFAULT_MODEL
from annotator.timeml.scheme import Scheme

SOLE_ANNOTATOR = ""
"""This is the owner of the workspace's own log. In a team, it is the first lead's id."""
ADJUDICATION = "adjudication"
"""This is the owner of the log in which people's work is merged."""


@dataclass(frozen=True, slots=True)
class Progress:
    """Progress holds the counts of one log, so that a list of documents can show them without replaying it."""

    links: int
    answered: int
    open: int | None
    """This many questions are left. It is None until a model has looked at the document."""
    conflicts: int
    finished: bool
    comments: int = 0
    basis: str = ""
    """It changes whenever the links or spans do. For an adjudication, it is the `joint_basis` of what was merged."""


def joint_basis(bases: Mapping[str, str]) -> str:
    return " ".join(f"{owner}:{basis}" for owner, basis in sorted(bases.items()))


@dataclass(frozen=True, slots=True)
class Listing:
    """A listing describes a stored document, with the progress of one owner's log of it."""

    id: int
    name: str
    digest: str
    location: str | None
    title: str
    events: int
    times: int
    warnings: int
    removed: bool
    any_language: bool
    """Whether the English models are used on it even if it is not English."""
    progress: Progress
    edited_at: float | None


@dataclass(frozen=True, slots=True)
class Settings:
    """The settings are what a workspace's lead has chosen for all its documents, as they are stored."""

    model: str = DEFAULT_MODEL
    """A shipped model's name, a round's name or a model's folder; empty for no proposals."""
    algebra: str = "allen"
    during_as_inclusion: bool = False
    dates: bool = True
    mix_predictions: bool = False
    """Whether the model also proposes in documents that came with another model's predictions."""
    base: Scheme = field(default_factory=lambda: Scheme(dates=True))
    """The preset or the project's own scheme, to which the settings above are applied."""

    @property
    def scheme(self) -> Scheme:
        return _applied(self.base, self.algebra, self.during_as_inclusion, self.dates)


@lru_cache(maxsize=16)
def _applied(base: Scheme, algebra: str, during_as_inclusion: bool, dates: bool) -> Scheme:
    """A scheme that has its own labels is shown in those, whatever algebra was last chosen."""
    shown = base.algebra if base.has_own_labels else ALGEBRAS[algebra]
    return replace(base, dates=dates, during_as_inclusion=during_as_inclusion, algebra=shown)
