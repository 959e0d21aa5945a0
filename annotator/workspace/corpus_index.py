"""The index of a workspace's links, spans and counts. It is a cache: each row can be made again from a log."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from annotator.corpus.cases import Case
from annotator.corpus.counting import Counts
from annotator.corpus.items import Item
from annotator.corpus.queries import Matcher, Need
from annotator.corpus.suspicion import Evidence, Opinion
from annotator.workspace.columns import holds, one_of
from annotator.workspace.database import Database
from annotator.workspace.schema import corpus_items, corpus_versions, progress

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
    items: Sequence[Item]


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
                    connection.execute(corpus_items.delete().filter_by(version=old))
                    connection.execute(corpus_versions.delete().filter_by(id=old))
                row = {"edited_at": entry.edited_at, "counts": entry.counts, "cases": entry.cases}
                new = connection.execute(corpus_versions.insert(), key | row | {"reading": self._reading})
                assert new.inserted_primary_key is not None
                version = new.inserted_primary_key.id
                if items := [
                    {"version": version, "position": at, "name": item.name, "terms": item.terms}
                    for at, item in enumerate(entry.items)
                ]:
                    connection.execute(corpus_items.insert(), items)

    def count_hits(self, matcher: Matcher) -> dict[LogName, int]:
        found = (
            sa.select(corpus_items.c.version, sa.func.count().label("hits"))
            .where(*_matching(matcher))
            .group_by(corpus_items.c.version)
            .subquery()
        )
        query = sa.select(*_LOG, found.c.hits).join_from(
            found, corpus_versions, found.c.version == corpus_versions.c.id
        )
        with self._database.reading() as connection:
            return {(number, owner): hits for number, owner, hits in connection.execute(query)}

    def hits(self, matcher: Matcher, among: Collection[int]) -> dict[LogName, list[tuple[str, bool]]]:
        """Return the hits in these documents, each as its item's name and whether it must be turned round."""
        query = (
            sa.select(*_LOG, corpus_items.c.name, _has(matcher.readings[0]))
            .join_from(corpus_versions, corpus_items)
            .where(*one_of(corpus_versions.c.document, among), *_matching(matcher))
            .order_by(corpus_items.c.version, corpus_items.c.position)
        )
        found: dict[LogName, list[tuple[str, bool]]] = {}
        with self._database.reading() as connection:
            for number, owner, name, is_as_written in connection.execute(query):
                found.setdefault((number, owner), []).append((name, not is_as_written))
        return found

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


def _matching(matcher: Matcher) -> list[sa.ColumnElement[bool]]:
    sorts = (corpus_items.c.name.startswith(sort.value) for sort in matcher.sorts)
    return [sa.or_(*sorts), sa.or_(*map(_has, matcher.readings))]


def _has(needs: Sequence[Need]) -> sa.ColumnElement[bool]:
    return sa.and_(
        sa.true(), *(sa.or_(*(holds(corpus_items.c.terms, term) for term in need)) for need in needs)
    )
