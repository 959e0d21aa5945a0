"""Writing one pair in each row: as MATRES or TimeBank-Dense lay theirs out, or under a header."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from annotator.formats.names import story_name
from annotator.formats.output.parts import Part, Writer, count_aside
from annotator.formats.pair_tables import COLUMNS, DENSE_CODES
from annotator.formats.tables import as_csv, as_tsv
from annotator.timeml.answers import Answers
from annotator.timeml.links import Link, Origin
from annotator.timeml.markables import Kind
from annotator.timeml.pairs import DCT, mention_ids
from annotator.timeml.scheme import Layout
from annotator.timeml.subordination import other_links
from annotator.timeml.wording import mention_name

PLAIN_COLUMNS = (*COLUMNS, "relation", "source_text", "target_text", "origin", "model", "confidence")
_LEFT_OUT = "Left out of the table"
_HEADER = as_csv(PLAIN_COLUMNS, ())
_NUMBERED_INSTANCE = re.compile("ei([0-9]+)")
_CODES = {name: code for code, name in DENSE_CODES.items()}

_Cells = Callable[[Link], tuple[str, ...] | str]
"""This returns a link's cells after the document's name, or the words that say why the layout has no row for it."""


def _plain(answers: Answers) -> _Cells:
    document = answers.document
    date = document.creation_time and document.creation_time.id

    def cells(link: Link) -> tuple[str, ...]:
        ends = link.source, link.target
        return (
            *(DCT if end == date else end for end in ends),
            answers.scheme.name_of(link.relation),
            *(mention_name(document, end) for end in ends),
            link.origin,
            link.model or "",
            "" if link.confidence is None else f"{link.confidence:.2f}",
        )

    return cells


def _matres(answers: Answers) -> _Cells:
    def cells(link: Link) -> tuple[str, ...] | str:
        ends = [answers.document.mentions[end] for end in (link.source, link.target)]
        if any(end.kind is Kind.TIME for end in ends):
            return "to a time, which MATRES's layout cannot name"
        numbers = [found[1] for end in ends if (found := _NUMBERED_INSTANCE.fullmatch(end.id))]
        if len(numbers) < len(ends):
            return "of events whose id is not “ei” and a number, which MATRES's layout cannot name"
        return *(end.text for end in ends), *numbers, answers.scheme.name_of(link.relation)

    return cells


def _dense(answers: Answers) -> _Cells:
    mentions, known = answers.document.mentions, mention_ids(answers.document)

    def cells(link: Link) -> tuple[str, ...] | str:
        ends = link.source, link.target
        ids = [mentions[end].attributes.get("eid", end).strip() for end in ends]
        if tuple(map(known.get, ids)) != ends:
            return "of an event's further instance, which TimeBank-Dense's layout cannot name"
        name = answers.scheme.name_of(link.relation)
        return *ids, _CODES.get(name, name)

    return cells


def _write(
    layout: Callable[[Answers], _Cells], encode: Callable[[list[Sequence[str]]], bytes], answers: Answers
) -> Part:
    story, cells_of = story_name(answers.document.name), layout(answers)
    rows: list[Sequence[str]] = []
    written: Counter[Origin] = Counter()
    left_out = count_aside(answers.aside.values())
    for link in answers.rows.values():
        if isinstance(cells := cells_of(link), str):
            left_out[cells] += 1
        else:
            rows.append((story, *cells))
            written[link.origin] += 1
    left_out += Counter({"of the kinds SLINK and ALINK": len(other_links(answers.document))})
    return Part(story, encode(rows), written, left_out)


def _under_header(rows: list[Sequence[str]]) -> bytes:
    return as_csv(PLAIN_COLUMNS, rows).removeprefix(_HEADER)


def _like_corpus(layout: Callable[[Answers], _Cells]) -> Writer:
    write = partial(_write, layout, as_tsv)
    return Writer("pairs.tsv", "text/tab-separated-values", write, _LEFT_OUT, marks_origins=False)


PAIR_TABLES = {
    Layout.PLAIN: Writer("pairs.csv", "text/csv", partial(_write, _plain, _under_header), _LEFT_OUT, _HEADER),
    Layout.MATRES: _like_corpus(_matres),
    Layout.DENSE: _like_corpus(_dense),
}
