"""An entry in a document's log."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, Generic, NamedTuple, Self, TypeVar

from annotator.editing.disputes import Merge, Subject, subjects_from_json
from annotator.timeml.anchoring import Anchoring
from annotator.timeml.links import Link, OtherLink, Pair
from annotator.timeml.markables import Markable

T = TypeVar("T", Link, Markable, OtherLink)


class Action(StrEnum):
    """An action is a kind of edit. Its value is what a browser sends and a log stores."""

    ANSWER = "answer"
    DELETE = "delete"
    REPAIR = "repair"
    SKIP = "skip"
    ACCEPT_ALL = "accept-all"
    ARRANGE = "arrange"
    """Events were moved in the chronology, or their proposed places were confirmed."""
    SET_ASIDE = "set-aside"
    BRING_BACK = "bring-back"
    IMPORT_LINKS = "import-links"
    """The links of a table were imported. No browser asks for this."""
    MEND = "mend"
    """Links or spans were changed in many documents at once, or that was undone. No browser asks for this."""
    SET_DETAILS = "set-details"
    """A pair's SLINKs and ALINKs, or the signal of its link, were changed."""
    ADD_SPAN = "add-span"
    MOVE_SPAN = "move-span"
    CHANGE_SPAN = "change-span"
    DELETE_SPAN = "delete-span"
    ADD_INSTANCE = "add-instance"
    CONFIRM_SPANS = "confirm-spans"
    CONFIRM_ALL = "confirm-all"
    SET_DATE = "set-date"
    SET_ANCHORING = "set-anchoring"
    COMMENT = "comment"
    MERGE = "merge"
    DECIDE_SPAN = "decide-span"
    DECIDE_DETAIL = "decide-detail"
    PREFER = "prefer"
    UNDO = "undo"
    REDO = "redo"
    FINISH = "finish"
    REOPEN = "reopen"
    REFUSED = "refused"
    """A request that was not carried out, kept so that sending it again does nothing either."""


class Refusal(StrEnum):
    """A refusal's code says why a request was not carried out. Programs read the code, and people the note."""

    OVERTAKEN = "overtaken"
    """Another tab changed the same pair or span first. The person may insist."""
    OUT_OF_DATE = "out-of-date"
    """The request depends on all of the document, which has changed since the person saw it."""
    HAS_LINKS = "has-links"
    """Deleting the span would delete links that the person has not been shown."""
    GONE = "gone"
    BAD_LINK = "bad-link"
    BAD_EXTENT = "bad-extent"
    BAD_VALUE = "bad-value"
    NOT_AVAILABLE = "not-available"
    NOTHING_TO_DO = "nothing-to-do"
    UNFINISHED = "unfinished"
    UNREADABLE = "unreadable"
    FORBIDDEN = "forbidden"
    """An unreadable or forbidden request gets a receipt, but is not stored in a log."""
    UNRECORDED = "unrecorded"
    """The refusal was stored before refusals had codes."""


# A browser acts on these two, and may still be waiting for one that was stored with its note alone.
_CODES_OF_OLD_NOTES = {
    "Another tab changed this first, so that was kept.": Refusal.OVERTAKEN,
    "Links would go with it that you have not been shown, so it is not deleted.": Refusal.HAS_LINKS,
}


class RefusedError(Exception):
    """A request cannot be carried out. The message is for the person who made it."""

    def __init__(self, code: Refusal, message: str) -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True, slots=True)
class _Replacement(Generic[T]):
    key: str
    before: T | None
    after: T | None

    def inverted(self) -> Self:
        return type(self)(self.key, self.after, self.before)

    def apply_to(self, by_key: dict[str, T]) -> None:
        if self.after is None:
            by_key.pop(self.key, None)
        else:
            by_key[self.key] = self.after

    @classmethod
    def between(cls, old: Mapping[str, T], new: Mapping[str, T]) -> tuple[Self, ...]:
        changes = (cls(key, old.get(key), new.get(key)) for key in {**old, **new})
        return tuple(change for change in changes if change.before != change.after)


class Change(_Replacement[Link]):
    """A change says which link stood under a key before an edit, and which after it. None is no link."""


class SpanChange(_Replacement[Markable]):
    """This is the same for the markable with an id. Its offsets are into the text that was imported."""


class OtherChange(_Replacement[OtherLink]):
    """This is the same for an SLINK or an ALINK."""


Changes = tuple[Change, ...]
OtherChanges = tuple[OtherChange, ...]
SpanChanges = tuple[SpanChange, ...]


class Effects(NamedTuple):
    """These are all the changes that one edit makes. `Edit` describes the fields."""

    changes: Changes = ()
    spans: SpanChanges = ()
    others: OtherChanges = ()
    settles: tuple[Subject, ...] = ()


@dataclass(frozen=True, slots=True)
class Edit:
    """An edit records one request and all that it changed, so that a log can be replayed without any model."""

    id: str
    """Whoever asks for the edit chooses a random id, so that a request sent twice is applied once."""
    action: Action
    changes: Changes = ()
    pair: Pair | None = None
    """The source and target that were in question."""
    proposed: str | None = None
    """The relation that the model offered for them."""
    tab: str = ""
    note: str = ""
    """Why the request was refused, in words for the person who made it."""
    model: str | None = None
    """The model that made the proposal."""
    spans: SpanChanges = ()
    comment: str = ""
    """The comment is on the pair or, without one, on the document. It replaces any earlier one."""
    merge: Merge | None = None
    author: str | None = None
    """In an adjudication, the person who made the edit."""
    refusal: Refusal | None = None
    others: OtherChanges = ()
    """The changes to SLINKs and ALINKs."""
    settles: tuple[Subject, ...] = ()
    """In an adjudication, the subjects that the edit adds to `Merge.settled`."""
    anchoring: tuple[Anchoring, Anchoring] | None = None
    """The document's anchoring before the edit and after it, if that changed."""

    def to_json(self) -> dict[str, Any]:
        record = asdict(self, dict_factory=_stored_fields)
        return {name: value for name, value in record.items() if value or name not in _OPTIONAL}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Edit":
        fields: dict[str, Any] = record | {
            "action": Action(record["action"]),
            "changes": tuple(Change(*_read(change, Link)) for change in record["changes"]),
            "pair": tuple(record["pair"]) if "pair" in record else None,
            "spans": tuple(SpanChange(*_read(change, Markable)) for change in record.get("spans", ())),
            "others": tuple(OtherChange(*_read(change, OtherLink)) for change in record.get("others", ())),
            "settles": subjects_from_json(record.get("settles", ())),
            "anchoring": tuple(map(Anchoring, record["anchoring"])) if "anchoring" in record else None,
            "merge": Merge.from_json(record["merge"]) if "merge" in record else None,
        }
        if fields["action"] is Action.REFUSED:
            old_code = _CODES_OF_OLD_NOTES.get(record.get("note", ""), Refusal.UNRECORDED)
            fields["refusal"] = Refusal(record.get("refusal", old_code))
        return cls(**fields)


_OPTIONAL = ("spans", "others", "settles")


def _stored_fields(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    """Empty fields are left out, and the sides of a span dispute are stored as "markings"."""
    return {
        "markings" if name == "sides" else name: value
        for name, value in fields
        if value not in (None, "") and (value or name != "anchor_chosen")
    }


def _read(change: dict[str, Any], kind: type[T]) -> tuple[str, T | None, T | None]:
    before, after = (kind.from_json(change[end]) if change.get(end) else None for end in ("before", "after"))
    return change["key"], before, after
