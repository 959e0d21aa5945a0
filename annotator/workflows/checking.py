"""Finding the conflicts and defects in files, without a workspace."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from annotator.algebra.conflicts import MAX_CONFLICTS
from annotator.formats.link_tables import Placement, TableRow, TableWarning
from annotator.timeml.attributes import time_problem
from annotator.timeml.dates import dates_to_json
from annotator.timeml.dialect import SOURCE_ATTRIBUTES, TARGET_ATTRIBUTES
from annotator.timeml.document import Defect, Document
from annotator.timeml.graph import Conflict, TemporalGraph
from annotator.timeml.links import Link, Origin
from annotator.timeml.markables import Kind
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import count


@dataclass(frozen=True, slots=True)
class Check:
    """A check holds the conflicts and defects that were found in one document."""

    document: Document
    conflicts: list[Conflict]
    """Conflicts that share no link."""
    truncated: bool
    """Whether there are more than the limit let through."""
    warnings: list[Defect | TableWarning]
    scheme: Scheme
    rows: Mapping[str, TableRow] = field(default_factory=dict)
    """If the links came from tables, the row of each."""
    has_lines: bool = True
    """This is False for a converted document, since the user's file does not have the lines of its TimeML."""

    def without_lines(self) -> "Check":
        warnings = [
            replace(found, line=None) if isinstance(found, Defect) else found for found in self.warnings
        ]
        return replace(self, warnings=warnings, has_lines=False)

    @property
    def consistent(self) -> bool:
        return not self.conflicts

    def to_json(self, path: str) -> dict[str, Any]:
        return {
            "path": path,
            "consistent": self.consistent,
            "warnings": [str(warning) for warning in self.warnings],
            "conflicts": [
                {
                    "links": [
                        self._as_written(*keyed) for keyed in zip(conflict.keys, conflict.links, strict=True)
                    ],
                    **({"dates": dates_to_json(self.document, conflict.dates)} if conflict.dates else {}),
                }
                for conflict in self.conflicts
            ],
            "truncated": self.truncated,
        }

    def place_of(self, key: str) -> str:
        """Say where a link is written: in a table, or else in the document's own file."""
        if key in self.rows:
            return self.rows[key].place
        line = self.has_lines and f"line {self.document.link_elements[key].line}"
        return ", ".join(filter(None, [line or "", self.document.links[key].id])) or "link"

    def _as_written(self, key: str, link: Link) -> dict[str, Any]:
        relation = self.scheme.name_of(link.relation)
        if row := self.rows.get(key):
            ends = {"source": row.written.source, "relation": relation, "target": row.written.target}
            return {"id": None, **ends, "line": row.written.line, "table": row.path}
        element = self.document.link_elements[key]
        source, target = (
            next((element.attributes[name].strip() for name in names if element.attributes.get(name)), end)
            for names, end in ((SOURCE_ATTRIBUTES, link.source), (TARGET_ATTRIBUTES, link.target))
        )
        return {
            "id": link.id,
            "source": source,
            "relation": relation,
            "target": target,
            "line": element.line if self.has_lines else None,
        }


def check_document(document: Document, scheme: Scheme, limit: int = MAX_CONFLICTS) -> Check:
    graph = TemporalGraph(document, scheme, limit=limit)
    warnings = sorted([*document.warnings, *_value_defects(document)], key=lambda defect: defect.line or 0)
    if outdated := graph.outdated():
        warnings.append(
            Defect(
                document.link_elements[outdated[0]].line,
                f"{count(len(outdated), 'link')} marked as proposed or inferred, of which this is the first, no "
                "longer fit the others. Other tools will read them as asserted; review or delete them.",
            )
        )
    return Check(document, graph.conflicts, graph.truncated, [*warnings], scheme)


def check_placement(placement: Placement, scheme: Scheme, limit: int = MAX_CONFLICTS) -> Check:
    """Check the links that tables give a document. Of its file's defects, only those of dates that count matter."""
    document = placement.document
    # A table is checked as a whole, with the rows that a model proposed.
    asserted = {key: replace(link, origin=Origin.FILE) for key, link in document.links.items()}
    graph = TemporalGraph(document, scheme, asserted, limit=limit)
    defects = _value_defects(document) if scheme.dates else ()
    return Check(
        document, graph.conflicts, graph.truncated, [*defects, *placement.warnings], scheme, placement.rows
    )


def _value_defects(document: Document) -> Iterator[Defect]:
    for time in document.mentions.values():
        if time.kind is not Kind.TIME or "value" in document.placeholders.get(time.id, ()):
            continue
        if problem := time_problem(time.attributes, is_document_date=time is document.creation_time):
            tag = document.tags.get(time.id)
            yield Defect(tag.line if tag else None, f"TIMEX3 {time.id}: {problem}")
