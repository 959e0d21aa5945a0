"""What answering, deleting, accepting or setting aside links would change in a draft."""

from collections.abc import Iterable
from dataclasses import replace

from annotator.editing.disputes import Topic
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Change, Changes
from annotator.timeml.links import Link, Origin
from annotator.timeml.signals import signal_of, with_signal


def answer(draft: Draft, link: Link, key: str | None = None) -> Changes:
    """Make `link` the answer for its pair or, given a key, put it in place of that one link.

    Links that are already there keep their place, id, direction and signal.
    """
    existing = chosen_links(draft.links_on(link.pair), key)
    if any(signal_of(draft.document, own, old) for own, old in existing.items()):
        link = replace(link, signal=None)
    return overwrite(existing, link) if existing else (fresh_change(draft, link),)


def chosen_links(on_pair: dict[str, Link], key: str | None) -> dict[str, Link]:
    """Choose the links of a pair that an answer is about: the one with this key, or else all."""
    return {key: on_pair[key]} if key is not None and key in on_pair else on_pair


def overwrite(existing: dict[str, Link], link: Link) -> Changes:
    """Make each of a pair's links say what `link` says. One "no relation" or "cannot tell" replaces them all.

    Of a file's several proposals for the pair, one becomes the answer and the others go.
    """
    changes = []
    for position, (old_key, old) in enumerate(existing.items()):
        new = replace(link.seen_from(old.source), id=old.id, signal=link.signal or old.signal)
        if position and (old.origin is Origin.PROPOSED or not link.claims_relation):
            changes.append(Change(old_key, old, None))
        elif new.relation != old.relation or not old.asserted or (position == 0 and _confirms(old, new)):
            changes.append(Change(old_key, old, new))
    return tuple(changes)


def fresh_change(draft: Draft, link: Link) -> Change:
    """Link a pair that has no link. A disputed one gets back the file's element, and a signal that is agreed."""
    key, merge = " ".join(link.pair), draft.merge
    dispute = merge.by_pair.get(link.pair) if merge else None
    if dispute and dispute.key:
        old = draft.document.links[dispute.key]
        key, link = dispute.key, replace(link.seen_from(old.source), id=old.id)
    if merge and (signals := merge.by_subject.get(Topic.SIGNAL.on(link.pair))):
        link = with_signal(
            draft.document, key, link, None if signals.is_disputed else signals.versions[0].signal
        )
    return Change(key, None, link)


def _confirms(old: Link, new: Link) -> bool:
    return old.origin in (Origin.FILE, Origin.BULK) and new.origin is not Origin.BULK


def accept_all(draft: Draft, proposals: Iterable[Link]) -> Changes:
    """Assert proposals, which are all on different pairs, as accepted in bulk."""
    occupied = {link.pair for link in draft.links.values()}
    changes: list[Change] = []
    for link in (replace(proposal, origin=Origin.BULK) for proposal in proposals):
        changes += answer(draft, link) if link.pair in occupied else [Change(" ".join(link.pair), None, link)]
    return tuple(changes)


def delete_links(draft: Draft, keys: Iterable[str]) -> Changes:
    return tuple(Change(key, draft.links[key], None) for key in keys if key in draft.links)


def set_aside(draft: Draft) -> Changes:
    """Take out the links that came in the file, except those that have been answered here since."""
    original = draft.document.links
    return tuple(Change(key, link, None) for key, link in draft.links.items() if original.get(key) == link)


def bring_back(draft: Draft) -> Changes:
    """Put back the links that were set aside, on the pairs that have had no answer since."""
    removed = {change.key: edit.action for edit in draft.done for change in edit.changes}
    aside = [key for key, action in removed.items() if action is Action.SET_ASIDE]
    answered = {link.pair for link in draft.links.values()} if aside else set()
    original = draft.document.links
    deleted = draft.document.source.mentions.keys() - draft.markables.keys() if aside else set()
    return tuple(
        Change(key, None, original[key])
        for key in aside
        if original[key].pair not in answered and deleted.isdisjoint(original[key].pair)
    )
