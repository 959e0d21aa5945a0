"""Storing a workspace's scheme. Each change adds a row, so earlier guidelines and tables are never lost."""

import hashlib
import json
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import sqlalchemy as sa
from pydantic import TypeAdapter, ValidationError

from annotator.errors import InputError, WorkspaceError
from annotator.formats.schemes import preset, read_scheme
from annotator.timeml.scheme import DEFAULT_SCHEME, PRESETS, Scheme
from annotator.workspace.schema import doubts, schemes
from annotator.workspace.scheme_versions import SchemeVersion, Succession, succeed

_MOST_KEPT = 16
_BY_DIGEST: dict[str, Scheme] = {}
_RECORD = TypeAdapter(SchemeVersion)
_LATEST_FIRST = schemes.c.number.desc()
_LATEST = sa.select(schemes.c.number, schemes.c.digest).order_by(_LATEST_FIRST).limit(1)
_FIRST = SchemeVersion.as_supplied(preset(DEFAULT_SCHEME))


class UnreadableSchemeError(WorkspaceError):
    """The stored scheme cannot be read. Setting a scheme mends the workspace."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"The scheme that is stored in this workspace cannot be read ({cause.rstrip('.')}). All work is safe. "
            "Set a scheme again with `tlinker app --scheme NAME|FILE`, or upgrade tlinker if a newer one stored it."
        )


def stored_scheme(connection: sa.Connection) -> Scheme:
    """Return the latest scheme. Every request asks for it, so its record is read only when it is new.

    Raises:
        UnreadableSchemeError: its record is damaged, or this version of tlinker refuses its definition.
    """
    if (row := connection.execute(_LATEST).first()) is None:
        return preset(DEFAULT_SCHEME)
    if (scheme := _BY_DIGEST.get(row.digest)) is None:
        if len(_BY_DIGEST) >= _MOST_KEPT:
            _BY_DIGEST.clear()
        try:
            scheme = _BY_DIGEST[row.digest] = scheme_of(_version(connection, row.number))
        except ValidationError as error:
            raise UnreadableSchemeError("its record is damaged") from error
        except InputError as error:
            raise UnreadableSchemeError(str(error)) from error
    return scheme


def scheme_of(version: SchemeVersion) -> Scheme:
    """Read a version's definition, and put in its guidelines and its table of pairs."""
    scheme = _defined(version.definition, version.name)
    return replace(scheme, guidelines=version.guidelines, pairs=replace(scheme.pairs, table=version.pairs))


def versions(connection: sa.Connection) -> Iterator[tuple[float, SchemeVersion]]:
    """Yield each version whose record is whole, the latest first, with the time at which it was stored."""
    rows = connection.execute(sa.select(schemes.c.number, schemes.c.made_at).order_by(_LATEST_FIRST)).all()
    for number, made_at in rows:
        with suppress(ValidationError):
            yield made_at, _version(connection, number)


def plan_succession(connection: sa.Connection, supplied: Scheme) -> Succession:
    """Work out what the workspace would have if it were given this scheme."""
    history = (version for _, version in versions(connection))
    return succeed(next(history, _FIRST), history, SchemeVersion.as_supplied(supplied))


def adopt_scheme(connection: sa.Connection, supplied: Scheme) -> Succession:
    """Give the workspace a scheme as its preset or its files define it."""
    succession = plan_succession(connection, supplied)
    _store(connection, succession.before, succession.after)
    return succession


def update_scheme(connection: sa.Connection, change: Callable[[Scheme], Scheme]) -> None:
    """Edit the scheme within the workspace. What differs then from its files is known to be the workspace's own."""
    scheme = change(stored_scheme(connection))
    _, before = next(versions(connection), (0, _FIRST))
    after = replace(
        SchemeVersion.as_supplied(scheme),
        supplied_guidelines=before.supplied_guidelines,
        supplied_pairs=before.supplied_pairs,
    )
    _store(connection, before, after)


def holds_own_scheme(connection: sa.Connection) -> bool:
    """Whether anything more has been stored than the choice of a preset."""
    plain = [SchemeVersion.as_supplied(preset(name)) for name in PRESETS]
    return any(version not in plain for _, version in versions(connection))


def _store(connection: sa.Connection, before: SchemeVersion, after: SchemeVersion) -> None:
    latest = connection.scalar(sa.select(sa.func.max(schemes.c.number))) or 0
    with suppress(ValidationError):
        if after == (_version(connection, latest) if latest else _FIRST):
            return
    record = json.dumps(_RECORD.dump_python(after))
    digest = hashlib.sha256(record.encode()).hexdigest()
    connection.execute(
        schemes.insert().values(number=latest + 1, digest=digest, record=record, made_at=time.time())
    )
    if not after.asks_as(before):
        connection.execute(doubts.delete())


def _version(connection: sa.Connection, number: int) -> SchemeVersion:
    record = connection.execute(sa.select(schemes.c.record).where(schemes.c.number == number))
    return _RECORD.validate_json(record.scalar_one())


@lru_cache(maxsize=_MOST_KEPT)
def _defined(definition: str, name: str) -> Scheme:
    """Editing the guidelines leaves the very same labels, so no model has to run again."""
    return replace(read_scheme(definition, f"{name}.toml"), name=name)
