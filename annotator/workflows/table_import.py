"""Adding the links of tables to a workspace's documents, as edits that can be undone."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from annotator.correction.counting import quick_review, recount
from annotator.correction.drafts import load_draft
from annotator.editing.changes import set_aside
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Change, Edit
from annotator.errors import InputError
from annotator.formats.link_tables import LinkTables, Placement, TableWarning
from annotator.formats.names import story_name
from annotator.timeml.links import Link, Pair
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import count, link_in_words, some_of
from annotator.workspace.assignments import team_statuses
from annotator.workspace.records import Listing
from annotator.workspace.store import Workspace

_MOST_NAMED = 10
_FINISHED = "it is finished. Reopen it, and import the table again."
_ASSIGNED = "it is assigned to someone."
_BRING_BACK = "In the app, “Bring back” restores those whose pairs have no other link."
_NO_ROW = "no row of the table gives it a link."


@dataclass(frozen=True, slots=True)
class Linked:
    """This reports what the tables did to one document."""

    name: str
    warnings: tuple[TableWarning, ...]
    conflicts: int = 0
    added: int = 0
    replaced: int = 0
    """This many pairs had another label from an earlier table, which nobody had changed."""
    set_aside: int = 0
    differing: int = 0
    """For this many pairs, a person's work says something else than the table, and is kept."""
    left_alone: str = ""
    """This says why nothing was done to the document, if its links were wanted."""

    def __str__(self) -> str:
        if self.left_alone:
            return f"{self.name}: left as it is, because {self.left_alone}"
        parts = [
            (self.added, f"{count(self.added, 'link')} added"),
            (self.replaced, f"{count(self.replaced, 'label')} of an earlier table replaced"),
            (not self.added and not self.replaced, "nothing new in the table"),
            (self.set_aside, f"{self.set_aside:,} of its own set aside"),
            (self.differing, f"{count(self.differing, 'answer')} kept against the table"),
            (self.conflicts, count(self.conflicts, "conflict")),
        ]
        return f"{self.name}: {', '.join(words for number, words in parts if number)}"


@dataclass(frozen=True, slots=True)
class TableReport:
    """This sums up an import of tables."""

    documents: Sequence[Linked]
    uncovered: Sequence[str]
    """The names of the workspace's documents that no row is about."""
    unmatched: Sequence[TableWarning]

    def summary(self) -> list[str]:
        """Return a few sentences for people. `notes` has the details."""
        added, replaced, aside, differing = (
            sum(getattr(document, name) for document in self.documents)
            for name in ("added", "replaced", "set_aside", "differing")
        )
        changed = sum(bool(document.added) for document in self.documents)
        alone = [document.name for document in self.documents if document.left_alone]
        rows = sum(len(document.warnings) for document in self.documents) - differing
        sentences = [
            (added, f"{count(added, 'link')} from tables added to {count(changed, 'document')}."),
            (not added and not replaced, "The tables added no links."),
            (replaced, f"{count(replaced, 'label')} of an earlier table replaced."),
            (
                aside,
                f"{count(aside, 'link')} of the files' own set aside. {_BRING_BACK}",
            ),
            (
                differing,
                f"People's answers differ from the tables on {count(differing, 'pair')}, and are kept.",
            ),
            (rows, f"There {'is' if rows == 1 else 'are'} {count(rows, 'warning')} about single rows."),
            (
                alone,
                f"{count(len(alone), 'document')} left without the tables' links: {some_of(alone, _MOST_NAMED)}.",
            ),
            (
                self.uncovered,
                f"{count(len(self.uncovered), 'document')} not in the tables, and left unchanged: "
                f"{some_of(self.uncovered, _MOST_NAMED)}.",
            ),
        ]
        return [sentence for is_wanted, sentence in sentences if is_wanted]

    def notes(self) -> list[str]:
        """Name each row that was not taken as it stands, and each document that was left alone."""
        alone = (document for document in self.documents if document.left_alone)
        warnings = (warning for document in self.documents for warning in document.warnings)
        return list(map(str, (*alone, *warnings, *self.unmatched)))


class TableImport:
    """A table import gives each document that the tables cover their links, in place of its file's own.

    Importing a table again changes nothing, and completes an import that was cut short. What a person has
    answered, changed or deleted is never overwritten.
    """

    def __init__(self, workspace: Workspace, tables: LinkTables) -> None:
        self._workspace, self._tables = workspace, tables
        self._settings = workspace.settings()
        listings = workspace.listings()
        self.covered = [listing for listing in listings if tables.covers(listing.name)]
        places = {story: place for place, story in enumerate(tables.by_story)}
        self.covered.sort(key=lambda listing: places[story_name(listing.name)])
        self._uncovered = [listing.name for listing in listings if not tables.covers(listing.name)]
        self._stories = Counter(story_name(listing.name) for listing in self.covered)
        self._assigned = team_statuses(workspace.database).keys()
        self._pairs: dict[str, list[Pair]] = defaultdict(list)
        self._done: list[Linked] = []

    def run(self) -> Iterator[Linked | InputError]:
        """Report on each document once it is on disk. The scheme gets the tables' pairs at the end."""
        if not self.covered:
            yield self._tables.without_documents("Import the documents first, or together with it.")
        for listing in self.covered:
            try:
                self._done.append(self._link(listing))
            except InputError as error:
                yield error.kept()
            else:
                yield self._done[-1]
        if self._pairs and self._settings.base.pairs.lists:
            self._workspace.update_scheme(lambda scheme: _with_pairs(scheme, self._pairs))
            # A story's pairs also hold for its namesakes, and for other people's logs of it.
            others = {listing.id for listing in self.covered if self._is_shared(listing)}
            recount(self._workspace, others)

    def report(self) -> TableReport:
        return TableReport(self._done, self._uncovered, self._tables.unmatched() if self.covered else [])

    def _is_shared(self, listing: Listing) -> bool:
        return listing.id in self._assigned or self._stories[story_name(listing.name)] > 1

    def _link(self, listing: Listing) -> Linked:
        draft, story = load_draft(self._workspace, listing.id), story_name(listing.name)
        with self._workspace.log(listing.id, write=True) as log:
            for edit in log.since(draft.revision):
                draft.apply(edit)
            placement = self._tables.place(draft.document)
            plan = _plan(draft, placement, self._settings.scheme)
            edits = plan.edits()
            if not placement.rows:
                return Linked(listing.name, placement.warnings, left_alone=_NO_ROW)
            if edits and (draft.finished or listing.id in self._assigned):
                return Linked(
                    listing.name, (), left_alone=_ASSIGNED if listing.id in self._assigned else _FINISHED
                )
            for edit in edits:
                log.append(edit, draft.revision)
                draft.apply(edit)
            self._pairs[story] += placement.pairs
            base = _with_pairs(self._settings.base, {story: self._pairs[story]})
            progress = quick_review(draft, replace(self._settings, base=base)).progress
            if edits or base.pairs != self._settings.base.pairs:
                log.note_progress(progress, edited=bool(edits))
        return Linked(
            listing.name,
            (*placement.warnings, *plan.differences),
            progress.conflicts,
            plan.added,
            plan.replaced,
            len(plan.aside),
            len(plan.differences),
        )


def _with_pairs(scheme: Scheme, pairs: Mapping[str, Sequence[Pair]]) -> Scheme:
    """Add pairs to the scheme's table, after those that it has. A scheme that lists no pairs stays as it is."""
    if not scheme.pairs.lists:
        return scheme
    table = scheme.pairs.table
    joined = {story: tuple(dict.fromkeys([*table.get(story, ()), *own])) for story, own in pairs.items()}
    return replace(scheme, pairs=replace(scheme.pairs, table={**table, **joined}))


@dataclass(slots=True)
class _Plan:
    aside: list[Change] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    differences: list[TableWarning] = field(default_factory=list)
    added: int = 0
    replaced: int = 0

    def edits(self) -> list[Edit]:
        """Links are set aside only beside an import, even an empty one, by which a repeat is recognised."""
        aside = [Edit(uuid.uuid4().hex, Action.SET_ASIDE, tuple(self.aside))] if self.aside else []
        imported = Edit(uuid.uuid4().hex, Action.IMPORT_LINKS, tuple(self.changes))
        return [*aside, imported] if aside or self.changes else []


def _plan(draft: Draft, placement: Placement, scheme: Scheme) -> _Plan:
    """Compare what each pair has now, what earlier tables gave it and what these tables give it."""
    imports = [edit for edit in draft.done if edit.action is Action.IMPORT_LINKS]
    imported: dict[str, Link] = {}
    for change in (change for edit in imports for change in edit.changes):
        change.apply_to(imported)
    # A file that tlinker exported can hold people's answers too.
    own = {change.key: change for change in set_aside(draft) if not draft.links[change.key].by_person}
    present = _by_pair({key: link for key, link in draft.links.items() if key not in own})
    earlier, plan, taken = _by_pair(imported), _Plan(), set()
    for pair, wanted in _by_pair(placement.document.links).items():
        now, before = present[pair], earlier[pair]
        if now == before and _claims(now.values()) != _claims(wanted.values()):
            plan.changes += Change.between(now, wanted)
            plan.added += 0 if now else len(wanted)
            plan.replaced += bool(now)
            taken.add(pair)
        elif now != before and _claims(now.values(), scheme) != _claims(wanted.values(), scheme):
            plan.differences.append(_difference(placement, next(iter(wanted)), now.values(), scheme))
    # What a person has brought back since the first import stays, except on the pairs that get a link now.
    plan.aside = [change for key, change in own.items() if not imports or draft.links[key].pair in taken]
    return plan


def _by_pair(links: Mapping[str, Link]) -> defaultdict[Pair, dict[str, Link]]:
    grouped: defaultdict[Pair, dict[str, Link]] = defaultdict(dict)
    for key, link in links.items():
        grouped[link.pair][key] = link
    return grouped


def _claims(links: Iterable[Link], scheme: Scheme | None = None) -> set[str | None]:
    """Return the labels of one pair's links, all read in one direction, and in the scheme's labels if it has any."""
    labels = (link.seen_from(link.pair[0]).relation for link in links)
    return set(map(scheme.translate, labels) if scheme and scheme.has_own_labels else labels)


def _difference(placement: Placement, key: str, kept: Iterable[Link], scheme: Scheme) -> TableWarning:
    document, row = placement.document, placement.rows[key]
    wanted = document.links[key]
    answers = " and ".join(scheme.name_of(link.seen_from(wanted.source).relation) for link in kept)
    outcome = f"someone answered {answers}, which is kept" if answers else "someone deleted that link"
    message = f"the row says that {link_in_words(document, wanted, scheme.algebra)}, but in {document.name} {outcome}."
    return TableWarning(row.path, row.written.line, message)
