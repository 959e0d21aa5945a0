"""Storing a workspace's scheme. Each change adds a row, so earlier guidelines and tables are never lost."""

import hashlib
import json
import time
from dataclasses import replace
from functools import lru_cache

import sqlalchemy as sa

from annotator.formats.schemes import preset, read_scheme
from annotator.timeml.scheme import DEFAULT_SCHEME, Scheme
from annotator.workspace.schema import schemes

_MOST_KEPT = 16
_BY_DIGEST: dict[str, Scheme] = {}


def stored_scheme(connection: sa.Connection) -> Scheme:
    """Return the latest scheme. Every request asks for it, so its record is read only when it is new."""
    latest = sa.select(schemes.c.number, schemes.c.digest).order_by(schemes.c.number.desc()).limit(1)
    if (row := connection.execute(latest).first()) is None:
        return preset(DEFAULT_SCHEME)
    if (scheme := _BY_DIGEST.get(row.digest)) is None:
        record = connection.execute(sa.select(schemes.c.record).where(schemes.c.number == row.number))
        if len(_BY_DIGEST) >= _MOST_KEPT:
            _BY_DIGEST.clear()
        scheme = _BY_DIGEST[row.digest] = _from_record(record.scalar_one())
    return scheme


def store_scheme(connection: sa.Connection, scheme: Scheme) -> None:
    """Make this the workspace's scheme, with its guidelines and its table of pairs."""
    record = _to_record(scheme)
    if record != _to_record(stored_scheme(connection)):
        number = (connection.scalar(sa.select(sa.func.max(schemes.c.number))) or 0) + 1
        digest = hashlib.sha256(record.encode()).hexdigest()
        connection.execute(
            schemes.insert().values(number=number, digest=digest, record=record, made_at=time.time())
        )


def _to_record(scheme: Scheme) -> str:
    fields = {"name": scheme.name, "definition": scheme.definition, "guidelines": scheme.guidelines}
    return json.dumps({**fields, "pairs": scheme.pairs.table})


def _from_record(written: str) -> Scheme:
    record = json.loads(written)
    scheme = _defined(record["definition"], record["name"])
    table = {story: tuple(map(tuple, pairs)) for story, pairs in record["pairs"].items()}
    return replace(scheme, guidelines=record["guidelines"], pairs=replace(scheme.pairs, table=table))


@lru_cache(maxsize=_MOST_KEPT)
def _defined(definition: str, name: str) -> Scheme:
    """Editing the guidelines leaves the very same labels, so no model has to run again."""
    return replace(read_scheme(definition, f"{name}.toml"), name=name)
