"""What a network can be taught: one output for each task, with its labels."""

from enum import StrEnum

ORDERS = ("BEFORE", "AFTER", "INCLUDES", "IS_INCLUDED", "SIMULTANEOUS")
_DECISIONS = ("no", "yes")


class Output(StrEnum):
    """An output is one question about a word or about a pair. Model folders store these names."""

    EXTENTS = "extents"
    CLASSES = "classes"
    SIGNALS = "signals"
    FILES = "files"
    """The TimeML relation that the corpus's annotators would give."""
    CHOICE = "choice"
    """Whether they would link the pair, leave its relation to be inferred, or leave it open."""
    MATRES = "matres"
    """Which of two events starts first."""
    DENSE = "dense"
    TIMELINE = "timeline"
    """The relation that somebody who orders the whole document would give, at any distance."""
    FOLLOWS = "follows"
    """The relation that follows from the corpus's links, where one does."""
    SAME = "same"
    """Whether two mentions are one event."""

    @property
    def labels(self) -> tuple[str, ...]:
        return _LABELS[self]

    @property
    def is_about_words(self) -> bool:
        return self in (Output.EXTENTS, Output.CLASSES, Output.SIGNALS)


_LABELS = {
    Output.EXTENTS: _DECISIONS,
    Output.CLASSES: ("ASPECTUAL", "I_ACTION", "I_STATE", "OCCURRENCE", "PERCEPTION", "REPORTING", "STATE"),
    Output.SIGNALS: _DECISIONS,
    Output.FILES: (*ORDERS, "IDENTITY", "IBEFORE", "IAFTER", "BEGINS", "BEGUN_BY", "ENDS", "ENDED_BY"),
    Output.CHOICE: ("linked", "implied", "unlinked"),
    Output.MATRES: ("BEFORE", "AFTER", "SIMULTANEOUS", "VAGUE"),
    Output.DENSE: (*ORDERS, "VAGUE"),
    Output.TIMELINE: (*ORDERS, "VAGUE"),
    Output.FOLLOWS: ORDERS,
    Output.SAME: _DECISIONS,
}
