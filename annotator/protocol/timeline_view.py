"""The timeline as the correction screen draws it, and the preview of a move in it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from annotator.chronology.building import Chronology, Entry, Group
from annotator.chronology.moves import Move
from annotator.chronology.reports import KEY
from annotator.correction.arranging import chronology_of, plan_for
from annotator.correction.review import Review
from annotator.drawing.bars import MOST_ROWS, Bars
from annotator.editing.edits import RefusedError
from annotator.protocol.link_view import Json, link_view
from annotator.timeml.filters import Filters
from annotator.timeml.links import Link, Pair
from annotator.timeml.wording import exact_phrase

_MOVE = TypeAdapter(Move)
_MOST_LINKS = 60


def timeline_view(review: Review, focus: Pair | None, view: Mapping[str, Any], held: object) -> Json:
    """The chronology is sent only if the browser holds another version of it than `held`."""
    filters = Filters.from_view(view, "timeline")
    if view.get("bars"):
        bars = Bars(review, filters, focus, MOST_ROWS)
        return {"svg": bars.svg(themed=True), "caption": bars.caption}
    chronology = chronology_of(review, filters)
    shown, stamp = _chronology_view(chronology)
    notes = [
        (True, KEY),
        (chronology.evidence.proposals, "Italics rest on proposals."),
        (chronology.evidence.graph.conflicts, "Links that contradict others or the dates are left out."),
        (filters.proposed and review.backlog, "Later events get their proposals as these are answered."),
    ]
    return {
        "stamp": stamp,
        "chronology": None if held == stamp else shown,
        "caption": " ".join(note for applies, note in notes if applies),
        "preview": _preview(review, view.get("move"), filters),
    }


@lru_cache(maxsize=4)
def _chronology_view(chronology: Chronology) -> tuple[Json, str]:
    shown = {
        "dated": list(map(_group, chronology.dated)),
        "apart": list(map(_group, chronology.apart)),
        "undatedTimes": chronology.undated_times,
        "writing": next((mark.date.value for mark in chronology.marks.values() if mark.is_writing), None),
    }
    return shown, str(hash(str(shown)))


def _group(group: Group) -> Json:
    heading = group.heading
    return {
        "key": heading.words,
        "title": group.title,
        "date": heading.date and heading.date.value,
        "onLine": group.on_line,
        "links": heading.links,
        "sequences": [[list(map(_entry, step)) for step in steps] for steps in group.sequences],
        "loose": list(map(_entry, group.loose)),
    }


def _entry(entry: Entry) -> Json:
    optional = {"note": entry.note, "after": entry.after, "before": entry.before, "proposed": entry.proposed}
    return {"mentions": entry.mentions} | {name: value for name, value in optional.items() if value}


def _preview(review: Review, asked: object, filters: Filters) -> Json | None:
    """It repeats the move, since the person may be pointing at another by the time that it arrives."""
    try:
        plan = plan_for(review, _MOVE.validate_python(asked), filters)
    except ValidationError:
        return None
    except RefusedError as error:
        return {"move": asked, "problem": str(error)}

    def listed(links: Mapping[str, Link]) -> Json:
        rows = [
            link_view(review, key, link) | {"phrase": exact_phrase(link.relation, review.algebra)}
            for key, link in list(links.items())[:_MOST_LINKS]
        ]
        return {"size": len(links), "links": rows}

    made = listed({" ".join(link.pair): link for link in plan.made})
    return {"move": asked, "digest": plan.digest, "made": made, "givingWay": listed(plan.giving_way)}
