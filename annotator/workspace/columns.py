"""Columns that are stored, ordered and searched alike on both databases."""

from collections.abc import Collection
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

# A noncharacter, which Unicode reserves for such private use.
_ESCAPE = "\uffff"


class Text(sa.TypeDecorator[str]):
    """Any string. PostgreSQL cannot hold NUL, so there it is escaped."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        if value is None or dialect.name != "postgresql":
            return value
        return value.replace(_ESCAPE, f"{_ESCAPE}1").replace("\0", f"{_ESCAPE}0")

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> str | None:
        if value is None or dialect.name != "postgresql":
            return value
        return value.replace(f"{_ESCAPE}0", "\0").replace(f"{_ESCAPE}1", _ESCAPE)


def one_of(column: sa.ColumnElement[int], numbers: Collection[int] | None) -> list[sa.ColumnElement[bool]]:
    """No condition for None. The numbers are written out, as there may be more than a query can have parameters."""
    if numbers is None:
        return []
    return [column.in_(sa.bindparam(None, list(numbers), sa.Integer, expanding=True, literal_execute=True))]


class ByCodePoint(FunctionElement[str]):
    """Orders a column as Python and SQLite do, whatever the server's language."""

    inherit_cache = True


@compiles(ByCodePoint)
def _by_code_point(element: ByCodePoint, compiler: SQLCompiler, **options: Any) -> str:
    column = compiler.process(element.clauses, **options)
    return f'{column} COLLATE "C"' if compiler.dialect.name == "postgresql" else column


class _Place(FunctionElement[int]):
    type = sa.Integer()
    inherit_cache = True


@compiles(_Place)
def _place(element: _Place, compiler: SQLCompiler, **options: Any) -> str:
    function = "strpos" if compiler.dialect.name == "postgresql" else "instr"
    return f"{function}({compiler.process(element.clauses, **options)})"


def holds(column: sa.ColumnElement[str], part: str | sa.ColumnElement[str]) -> sa.ColumnElement[bool]:
    """Test for a substring. This is quicker than LIKE, and no character has a special meaning."""
    return _Place(column, sa.literal(part, Text) if isinstance(part, str) else part) > 0
