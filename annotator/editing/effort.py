"""How much work a document's log records."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

from annotator.editing.draft import Draft, History
from annotator.editing.edits import Action, Edit
from annotator.timeml.links import Origin, Pair, pair_of

IDLE_SECONDS = 120
"""A longer pause between two edits is a break, and is not counted."""


@dataclass(frozen=True, slots=True)
class Effort:
    """The effort is how much one person did on one document."""

    model: str
    """The model whose proposals were answered most often. It is empty if none were."""
    offered: int
    """Proposals answered one by one."""
    accepted: int
    corrections: int
    """Pairs whose proposal was changed or rejected, or whose link was added, changed or deleted by hand."""
    active_seconds: float


def measure_effort(log: Sequence[tuple[float, Edit]]) -> Effort:
    """Measure a log of times and edits. An undone edit counts only for the time, and a pair counts as it was left."""
    offers: dict[Pair, Edit] = {}
    corrected: dict[Pair, bool] = {}
    models: Counter[str] = Counter()
    for edit in History(edit for _, edit in log).done:
        named = {change.after.model for change in edit.changes if change.after and change.after.model}
        models.update(
            [edit.model] if edit.model else sorted(named) if edit.action is not Action.BRING_BACK else []
        )
        for change in edit.changes if edit.action is Action.ARRANGE else ():
            link = change.after or change.before
            if link and (change.after is None or link.origin is Origin.PERSON):
                corrected[link.pair] = True
        if edit.pair is None or not edit.changes:
            continue
        pair = pair_of(*edit.pair)
        if edit.proposed:
            offers[pair] = edit
        if pair in offers:
            corrected[pair] = not _gives(edit, offers[pair])
        else:
            corrected[pair] = corrected.get(pair, False) or _alters(edit)
    pauses = (later - earlier for (earlier, _), (later, _) in pairwise(log))
    return Effort(
        models.most_common(1)[0][0] if models else "",
        len(offers),
        sum(not corrected[pair] for pair in offers),
        sum(corrected.values()),
        sum(pause for pause in pauses if 0 < pause <= IDLE_SECONDS),
    )


class Fate(StrEnum):
    """A fate is what became of a proposal. Its value heads a column of the data statement."""

    UNCHANGED = "Accepted unchanged"
    CHANGED = "Changed"
    REJECTED = "Rejected"
    ACCEPTED_OTHERWISE = "Accepted in groups, or before import"
    UNREVIEWED = "Imported, and not reviewed"


def fates_of_proposals(draft: Draft) -> Counter[tuple[str, Fate]]:
    """Count by model what became of the proposals that were answered one by one, and of those that became links."""
    offers = {
        pair_of(*edit.pair): edit for edit in draft.done if edit.pair and edit.proposed and edit.changes
    }
    claims: dict[Pair, set[str]] = {pair: set() for pair in offers}
    fates: Counter[tuple[str, Fate]] = Counter()
    for link in draft.links.values():
        if (offer := offers.get(link.pair)) and offer.pair:
            if link.asserted and (link.claims_relation or link.relation == offer.proposed):
                claims[link.pair].add(link.seen_from(offer.pair[0]).relation)
        elif link.origin in (Origin.ACCEPTED, Origin.BULK, Origin.PROPOSED):
            fates[link.model or "", Fate.ACCEPTED_OTHERWISE if link.asserted else Fate.UNREVIEWED] += 1
    for pair, offer in offers.items():
        fate = (
            Fate.UNCHANGED
            if offer.proposed in claims[pair]
            else Fate.CHANGED
            if claims[pair]
            else Fate.REJECTED
        )
        fates[offer.model or "", fate] += 1
    return fates


def _gives(edit: Edit, offer: Edit) -> bool:
    """Whether the edit leaves the pair with the relation that was proposed."""
    link = edit.changes[0].after
    return bool(link and offer.pair and link.seen_from(offer.pair[0]).relation == offer.proposed)


def _alters(edit: Edit) -> bool:
    """Whether it does more than confirm a link."""
    return any(
        not (change.before and change.after) or change.before.relation != change.after.relation
        for change in edit.changes
    )
