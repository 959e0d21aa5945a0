"""Going from hit to hit on the correction screen.

A walk is the hits as they were when one was opened, so mending one does not shift the others. The address names the
walk and the place in it. Walks are kept outside the session, so that a reload finds them.
"""

import re
import threading
import uuid
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from annotator.app.session import HIT, access, go_to_document
from annotator.corpus.hits import hit_on
from annotator.corpus.items import Sort
from annotator.correction.review import Review
from annotator.workflows.corpus.stored import Found

_MOST_WALKS = 16
_WALKS: OrderedDict[tuple[str, str], tuple[Sequence[Found], dict[str, str]]] = OrderedDict()
"""By visitor and id, this holds each walk's hits, and the address of the search that found them."""
_LOCK = threading.Lock()


@dataclass(frozen=True, slots=True)
class Stop:
    """A stop is one place in a walk."""

    walk: str
    hits: Sequence[Found]
    search: dict[str, str]
    at: int

    def leave(self) -> None:
        st.query_params.from_dict(self.search)

    def go_to(self, at: int) -> None:
        at = min(max(at, 0), len(self.hits) - 1)
        go_to_document(*self.hits[at].version.log)
        st.query_params[HIT] = f"{self.walk}-{at}"

    def view(self, review: Review) -> dict[str, Any]:
        """Describe it for the browser. A hit that has been deleted has no ends."""
        found = self.hits[self.at]
        hit = hit_on(review.document, review.graph.links, review.scheme, found.item, turned=found.turned)
        view: dict[str, Any] = {"number": self.at + 1, "total": len(self.hits)}
        if hit and hit.sort is Sort.SPAN:
            return view | {"span": hit.key}
        if hit and hit.source != hit.target and {hit.source, hit.target} <= review.document.mentions.keys():
            key = {"key": hit.key} if hit.sort is Sort.LINK else {}
            return view | {"link": {"source": hit.source, "target": hit.target, **key}}
        return view | {
            "note": "This link lacks an end. It is in the Links tab." if hit else "It has been deleted."
        }


def start_walk(hits: Sequence[Found], first: Found) -> None:
    hits, walk = hits if first in hits else [first], uuid.uuid4().hex[:8]
    search = st.query_params.to_dict()
    with _LOCK:
        _WALKS[access().outbox, walk] = hits, search
        if len(_WALKS) > _MOST_WALKS:
            _WALKS.popitem(last=False)
    Stop(walk, hits, search, 0).go_to(hits.index(first))


def current_stop(number: int, owner: str) -> Stop | None:
    """Return the stop that the address names, if it is this visitor's and is in this log."""
    if not (named := re.fullmatch(r"(\w+)-([0-9]{1,9})", st.query_params.get(HIT, ""))):
        return None
    (hits, search), at = _WALKS.get((access().outbox, named[1]), ((), {})), int(named[2])
    return (
        Stop(named[1], hits, search, at)
        if at < len(hits) and hits[at].version.log == (number, owner)
        else None
    )
