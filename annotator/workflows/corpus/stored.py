"""A workspace as a corpus: the versions that one visitor may read, searched and counted through the index."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from annotator.corpus.cases import cases_of
from annotator.corpus.counting import Counts, Statistics
from annotator.corpus.hits import Hit, hit_on
from annotator.corpus.items import link_postings, span_postings
from annotator.corpus.queries import Query
from annotator.correction.drafts import load_draft
from annotator.correction.editor import Editor
from annotator.editing.draft import Draft
from annotator.nlp.inflection import forms_of
from annotator.timeml.scheme import Scheme
from annotator.workflows.corpus.reading import counts_of, graph_of
from annotator.workspace.corpus_index import CorpusIndex, Entry, LogName
from annotator.workspace.records import ADJUDICATION
from annotator.workspace.selections import document_names

_INDEX_FORMAT = 1
"""Raise this when items, cases or counts change, and every index is made again."""
_STORED_AT_ONCE = 25


class Version(NamedTuple):
    """A version is one log of one document, as one visitor may use it."""

    number: int
    name: str
    owner: str
    author: str
    """The annotator's name. It is empty for an adjudication, for work alone, and until they have begun."""
    writable: bool
    counts: bool
    """Whether it is the document's one version that is exported. For an annotator, that is their own."""
    is_blind: bool
    """Whether the visitor annotates it without proposals, so that no model's opinion may be shown."""

    @property
    def log(self) -> LogName:
        return self.number, self.owner

    @property
    def whose(self) -> str:
        return "Adjudication" if self.owner == ADJUDICATION else self.author


class Found(NamedTuple):
    """This names a hit without reading its document."""

    version: Version
    item: str
    turned: bool


@dataclass(frozen=True, slots=True)
class Results:
    """These are the hits of one search, in the order of the documents' names and then of their texts."""

    sizes: Sequence[tuple[Version, int]]
    fetch: Callable[[Collection[LogName]], dict[LogName, list[tuple[str, bool]]]]

    @property
    def total(self) -> int:
        return sum(size for _, size in self.sizes)

    @property
    def documents(self) -> int:
        return len({version.number for version, _ in self.sizes})

    def found(self, part: slice | None = None) -> list[Found]:
        """Return all the hits, or read only the documents that hold this part of them."""
        start, stop = (part.start, part.stop) if part else (0, self.total)
        wanted, reached, skipped = [], 0, 0
        for version, size in self.sizes:
            if reached + size <= start:
                skipped += size
            elif reached < stop:
                wanted.append(version)
            reached += size
        hits = self.fetch([version.log for version in wanted])
        found = [Found(version, *hit) for version in wanted for hit in hits.get(version.log, ())]
        return found[start - skipped : stop - skipped]


class StoredCorpus:
    """A stored corpus is some versions of a workspace's documents. Call `refresh` before asking it anything."""

    def __init__(self, editor: Editor, versions: Sequence[Version]) -> None:
        self.editor, self.workspace, self.versions = editor, editor.workspace, versions
        self.settings = self.workspace.settings()
        # The algebra is only a view, and changing that should not cost a new index.
        self.scheme = replace(self.settings.scheme, algebra=self.settings.base.algebra)
        self.reading = _digest(self.scheme)
        self.index = CorpusIndex(self.workspace.database, self.reading)

    def only(self, wanted: Callable[[Version], bool]) -> "StoredCorpus":
        return StoredCorpus(self.editor, list(filter(wanted, self.versions)))

    def authors(self) -> dict[str, str]:
        """Return, by owner, the name of each person who has begun any of this work, and of the adjudications."""
        named = {version.owner: version.whose for version in self.versions if version.whose}
        return dict(sorted(named.items(), key=lambda item: (item[0] == ADJUDICATION, item[1])))

    def by(self, owner: str) -> "StoredCorpus":
        return self.only(lambda version: version.owner == owner and bool(version.whose))

    def counted(self) -> tuple["StoredCorpus", list[str]]:
        """Return one version of each document, and the names of those in which no one version counts yet."""
        counted = self.only(lambda version: version.counts)
        known = {version.number for version in counted.versions}
        return counted, list(dict.fromkeys(v.name for v in self.versions if v.number not in known))

    def refresh(self) -> tuple[int, Iterator[int]]:
        """Count the versions that are new or edited, and return the steps that index them, one each.

        The work is stored as it goes, so most of it stays if the steps are dropped.
        """
        outdated = self.index.outdated()
        due = {version.log: outdated[version.log] for version in self.versions if version.log in outdated}
        return len(due), self._index(due)

    def _index(self, due: Mapping[LogName, float | None]) -> Iterator[int]:
        batch: list[Entry] = []
        for done, log in enumerate(due, 1):
            draft = load_draft(self.workspace, *log)
            graph = graph_of(draft.document, draft.links, self.scheme)
            counts = counts_of(graph, finished=draft.finished)
            batch.append(
                Entry(
                    log, due[log], counts, list(cases_of(graph)), link_postings(graph), span_postings(graph)
                )
            )
            if done == len(due) or len(batch) == _STORED_AT_ONCE:
                self.index.store(batch)
                batch.clear()
            yield done

    def search(self, query: Query) -> Results:
        """Raise an InputError for a malformed query, and a ModelError if a lemma is given and spaCy is missing."""
        matcher, versions = query.matcher(forms_of), self.versions
        if query.text:
            allowed = dict(document_names(self.workspace.database, query.text))
            versions = [version for version in versions if version.number in allowed]
        hits = self.index.count_hits(matcher, [version.log for version in versions])
        sizes = [(version, size) for version in versions if (size := hits.get(version.log))]
        return Results(sizes, lambda logs: self.index.hits(matcher, logs))

    def read_hits(self, found: Iterable[Found]) -> Iterator[tuple[Found, Hit]]:
        """Read the hits in their documents. One that has gone since it was found is left out."""
        latest: tuple[LogName, Draft] | None = None
        for place in found:
            if latest is None or latest[0] != place.version.log:
                latest = place.version.log, load_draft(self.workspace, *place.version.log)
            draft = latest[1]
            if hit := hit_on(draft.document, draft.links, self.scheme, place.item, turned=place.turned):
                yield place, hit

    def statistics(self, part: "StoredCorpus") -> tuple[Statistics, dict[str, Statistics]]:
        """Add up a part of this corpus, and also the work of each annotator in all of it, by their name."""
        counts = self.index.counts()
        people: dict[str, list[Counts]] = {}
        for version in self.versions:
            if version.author and version.log in counts:
                people.setdefault(version.author, []).append(counts[version.log])
        total = Statistics.of(counts[version.log] for version in part.versions if version.log in counts)
        return total, {name: Statistics.of(people[name]) for name in sorted(people)}


@lru_cache(maxsize=4)
def _digest(scheme: Scheme) -> str:
    parts = (
        _INDEX_FORMAT,
        scheme.definition,
        scheme.dates,
        scheme.during_as_inclusion,
        sorted(scheme.pairs.table.items()),
    )
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
