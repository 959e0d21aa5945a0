"""The index of a workspace's links, spans and counts. It is a cache: each row can be made again from a log."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from annotator.corpus.cases import Case
from annotator.corpus.counting import Counts
from annotator.corpus.items import Postings
from annotator.corpus.queries import Matcher
from annotator.corpus.suspicion import Evidence, Opinion
from annotator.workspace.columns import one_of
from annotator.workspace.database import Database
from annotator.workspace.schema import corpus_postings, corpus_versions, progress

LogName = tuple[int, str]
"""A log is named by the number of its document and by its owner."""
_LOG = corpus_versions.c.document, corpus_versions.c.person


@dataclass(frozen=True, slots=True)
class Entry:
    """An entry is all that the index holds of one log."""

    log: LogName
    edited_at: float | None
    """This is read before the log is, so an edit that comes between makes the entry outdated, and never wrong."""
    counts: Counts
    cases: Sequence[Case]
    links: Postings
    spans: Postings


class CorpusIndex:
    """`reading` is a digest of all that an entry depends on, apart from its log."""

    def __init__(self, database: Database, reading: str) -> None:
        self._database, self._reading = database, reading

    def outdated(self) -> dict[LogName, float | None]:
        """Return the logs that have no entry that is up to date, each with the time of its latest edit."""
        is_current = sa.exists().where(
            corpus_versions.c.document == progress.c.document,
            corpus_versions.c.person == progress.c.person,
            corpus_versions.c.edited_at.is_not_distinct_from(progress.c.edited_at),
            corpus_versions.c.reading == self._reading,
        )
        query = sa.select(progress.c.document, progress.c.person, progress.c.edited_at).where(~is_current)
        with self._database.reading() as connection:
            return {(number, owner): edited_at for number, owner, edited_at in connection.execute(query)}

    def store(self, entries: Iterable[Entry]) -> None:
        with self._database.writing() as connection:
            for entry in entries:
                key = {"document": entry.log[0], "person": entry.log[1]}
                if (old := connection.scalar(sa.select(corpus_versions.c.id).filter_by(**key))) is not None:
                    connection.execute(corpus_postings.delete().filter_by(version=old))
                    connection.execute(corpus_versions.delete().filter_by(id=old))
                row = {"edited_at": entry.edited_at, "counts": entry.counts, "cases": entry.cases}
                new = connection.execute(corpus_versions.insert(), key | row | {"reading": self._reading})
                assert new.inserted_primary_key is not None
                version = new.inserted_primary_key.id
                postings = [
                    {"version": version, "spans": spans, **own._asdict()}
                    for spans, own in ((False, entry.links), (True, entry.spans))
                ]
                connection.execute(corpus_postings.insert(), postings)

    def count_hits(self, matcher: Matcher, among: Collection[LogName]) -> dict[LogName, int]:
        return {log: matcher.count(row.terms) for log, row in self._postings(matcher, among)}

    def hits(self, matcher: Matcher, among: Collection[LogName]) -> dict[LogName, list[tuple[str, bool]]]:
        rows = self._postings(matcher, among, corpus_postings.c.names)
        return {log: matcher.hits(Postings(row.names, row.terms)) for log, row in rows}

    def _postings(
        self, matcher: Matcher, among: Collection[LogName], *further: sa.Column[Any]
    ) -> Iterator[tuple[LogName, Any]]:
        by_owner = defaultdict(list)
        for number, owner in among:
            by_owner[owner].append(number)
        query = sa.select(corpus_versions.c.document, corpus_postings.c.terms, *further).select_from(
            corpus_versions.join(corpus_postings)
        )
        with self._database.reading() as connection:
            for owner, numbers in by_owner.items():
                own = corpus_versions.c.person == owner, *one_of(corpus_versions.c.document, numbers)
                for row in connection.execute(query.where(corpus_postings.c.spans == matcher.spans, *own)):
                    yield (row.document, owner), row

    def counts(self) -> dict[LogName, Counts]:
        with self._database.reading() as connection:
            rows = connection.execute(sa.select(*_LOG, corpus_versions.c.counts))
            return {(number, owner): counts for number, owner, counts in rows}

    def evidence(self, model: str) -> Iterator[tuple[LogName, Evidence]]:
        """Yield each log's cases, with this model's opinions if it has given them."""
        columns = corpus_versions.c.cases, corpus_versions.c.model, corpus_versions.c.opinions
        with self._database.reading() as connection:
            for number, owner, cases, reader, opinions in connection.execute(sa.select(*_LOG, *columns)):
                said = (
                    {key: Opinion(*opinion) for key, opinion in opinions.items()} if reader == model else {}
                )
                yield (number, owner), Evidence([Case(*case) for case in cases], said)

    def unread_by(self, model: str) -> dict[LogName, float | None]:
        """Return the logs on which this model has given no opinions, each with the time that its entry has."""
        query = sa.select(*_LOG, corpus_versions.c.edited_at).where(
            corpus_versions.c.model.is_distinct_from(model)
        )
        with self._database.reading() as connection:
            return {(number, owner): edited_at for number, owner, edited_at in connection.execute(query)}

    def note_opinions(
        self, log: LogName, edited_at: float | None, model: str, opinions: Mapping[str, Opinion]
    ) -> None:
        """Store a model's opinions, unless the entry has been replaced since it had this time."""
        entry = corpus_versions.update().filter_by(document=log[0], person=log[1], reading=self._reading)
        with self._database.writing() as connection:
            unchanged = entry.where(corpus_versions.c.edited_at.is_not_distinct_from(edited_at))
            connection.execute(unchanged, {"model": model, "opinions": dict(opinions)})

    def latest_edit(self) -> float | None:
        with self._database.reading() as connection:
            latest: float | None = connection.scalar(sa.select(sa.func.max(corpus_versions.c.edited_at)))
        return latest
