"""An entry in a document's log."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from annotator.timeml.links import Link, Origin, Pair


class Action(StrEnum):
    ANSWER = "answer"
    DELETE = "delete"
    REPAIR = "repair"
    SKIP = "skip"
    ACCEPT_ALL = "accept-all"
    SET_ASIDE = "set-aside"
    BRING_BACK = "bring-back"
    UNDO = "undo"
    REDO = "redo"
    FINISH = "finish"
    REOPEN = "reopen"
    REFUSED = "refused"
    """A request that was not carried out, kept so that sending it again does nothing either."""


@dataclass(frozen=True, slots=True)
class Change:
    """What stood under a key before, and what stands there after. None is no link."""

    key: str
    before: Link | None
    after: Link | None

    def inverted(self) -> "Change":
        return Change(self.key, self.after, self.before)


@dataclass(frozen=True, slots=True)
class Edit:
    id: str
    """Random, and chosen by whoever asks for the edit, so that a request sent twice is applied once."""
    action: Action
    changes: tuple[Change, ...] = ()
    pair: Pair | None = None
    """The source and target that were in question."""
    proposed: str | None = None
    """The relation that the model offered for them."""
    tab: str = ""
    note: str = ""
    """Why a request was refused."""
    model: str | None = None
    """The one that made the proposal."""

    def to_json(self) -> dict[str, Any]:
        return asdict(
            self, dict_factory=lambda items: {name: value for name, value in items if value not in (None, "")}
        )

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Edit":
        changes = tuple(
            Change(each["key"], _link(each.get("before")), _link(each.get("after")))
            for each in record["changes"]
        )
        pair = tuple(record["pair"]) if "pair" in record else None
        return cls(**{**record, "action": Action(record["action"]), "changes": changes, "pair": pair})


def _link(record: dict[str, Any] | None) -> Link | None:
    if record is None:
        return None
    # A defective link of the source file can lack any of these.
    fields: dict[str, Any] = {"source": "", "relation": "", "target": "", **record}
    return Link(**{**fields, "origin": Origin(record["origin"])})
