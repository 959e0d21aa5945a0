"""What the workspace knows about a document without reading it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Progress:
    links: int
    answered: int
    open: int | None
    """Questions left; None until a model has looked at the document."""
    conflicts: int
    finished: bool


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
    model: str = "linear"
    """A shipped model's name, a round's name or a model's folder; empty for no proposals."""
    algebra: str = "allen"
    during_as_inclusion: bool = False
    dates: bool = True
    """Whether the values of time expressions constrain the graph."""
