"""Leaving participants out of a report."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import median

from annotator.study.participants import Participant

FASTEST_SECONDS = 1.5


class Exclusion(StrEnum):
    UNFINISHED = "unfinished"
    NON_NATIVE = "non-native"
    TOO_FAST = "too-fast"
    FAILED_CHECK = "failed-check"


TITLES = {
    Exclusion.UNFINISHED: "Unfinished",
    Exclusion.NON_NATIVE: "Not a native speaker",
    Exclusion.TOO_FAST: "Too fast",
    Exclusion.FAILED_CHECK: "Failed a check",
}


@dataclass(frozen=True, slots=True)
class Excluded:
    applied: bool
    matching: int
    removed: int
    """This counts the matching participants who had not been removed for an earlier reason."""
    unknown: int
    """This counts the participants for whom it was not recorded. They stay."""


def exclude(
    participants: Sequence[Participant], wanted: Collection[Exclusion], fastest: float = FASTEST_SECONDS
) -> tuple[list[Participant], dict[Exclusion, Excluded]]:
    """Return those who stay, and what each reason did. Too fast is a median answer under `fastest` seconds."""
    kept = set(range(len(participants)))
    report = {}
    for reason in Exclusion:
        verdicts = [_applies(reason, participant, fastest) for participant in participants]
        matching = {at for at, verdict in enumerate(verdicts) if verdict}
        removed = matching & kept if reason in wanted else set()
        kept -= removed
        report[reason] = Excluded(reason in wanted, len(matching), len(removed), verdicts.count(None))
    return [participants[at] for at in sorted(kept)], report


def _applies(reason: Exclusion, participant: Participant, fastest: float) -> bool | None:
    match reason:
        case Exclusion.UNFINISHED:
            return not participant.finished
        case Exclusion.NON_NATIVE:
            return None if participant.native is None else not participant.native
        case Exclusion.TOO_FAST:
            answers = (response for response in participant.responses if response.turn.item)
            times = [answer.milliseconds for answer in answers if answer.milliseconds is not None]
            return median(times) < 1000 * fastest if times else None
        case Exclusion.FAILED_CHECK:
            failures = participant.check_failures
            return any(failures) if failures else None
