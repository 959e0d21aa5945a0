"""An entry in a document's log."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from annotator.editing.disputes import Merge
from annotator.timeml.links import Link, Pair
from annotator.timeml.markables import Markable


class Action(StrEnum):
    ANSWER = "answer"
    DELETE = "delete"
    REPAIR = "repair"
    SKIP = "skip"
    ACCEPT_ALL = "accept-all"
    SET_ASIDE = "set-aside"
    BRING_BACK = "bring-back"
    ADD_SPAN = "add-span"
    MOVE_SPAN = "move-span"
    CHANGE_SPAN = "change-span"
    DELETE_SPAN = "delete-span"
    CONFIRM_SPANS = "confirm-spans"
    CONFIRM_ALL = "confirm-all"
    SET_DATE = "set-date"
    COMMENT = "comment"
    MERGE = "merge"
    DECIDE_SPAN = "decide-span"
    PREFER = "prefer"
    UNDO = "undo"
    REDO = "redo"
    FINISH = "finish"
    REOPEN = "reopen"
    REFUSED = "refused"
    """A request that was not carried out, kept so that sending it again does nothing either."""


class RefusedError(Exception):
    """A request cannot be carried out. The message is for the person who made it."""


@dataclass(frozen=True, slots=True)
class Change:
    """What stood under a key before, and what stands there after. None is no link."""

    key: str
    before: Link | None
    after: Link | None

    def inverted(self) -> "Change":
        return Change(self.key, self.after, self.before)


@dataclass(frozen=True, slots=True)
class SpanChange:
    """As `Change`, for the markable with this id. Its offsets are into the text that was imported."""

    key: str
    before: Markable | None
    after: Markable | None

    def inverted(self) -> "SpanChange":
        return SpanChange(self.key, self.after, self.before)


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
    spans: tuple[SpanChange, ...] = ()
    comment: str = ""
    """On the pair or, without one, on the document. It replaces any earlier one."""
    merge: Merge | None = None
    author: str | None = None
    """In an adjudication, who made the edit."""

    def to_json(self) -> dict[str, Any]:
        record = asdict(
            self,
            dict_factory=lambda items: {
                "markings" if name == "sides" else name: value
                for name, value in items
                if value not in (None, "")
            },
        )
        if not self.spans:
            del record["spans"]
        return record

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Edit":
        changes = tuple(
            Change(change["key"], _link(change.get("before")), _link(change.get("after")))
            for change in record["changes"]
        )
        pair = tuple(record["pair"]) if "pair" in record else None
        if "merge" in record:
            record = {**record, "merge": Merge.from_json(record["merge"])}
        spans = tuple(
            SpanChange(change["key"], _markable(change.get("before")), _markable(change.get("after")))
            for change in record.get("spans", ())
        )
        return cls(
            **{**record, "action": Action(record["action"]), "changes": changes, "pair": pair, "spans": spans}
        )


def _markable(record: dict[str, Any] | None) -> Markable | None:
    return None if record is None else Markable.from_json(record)


def _link(record: dict[str, Any] | None) -> Link | None:
    return None if record is None else Link.from_json(record)
