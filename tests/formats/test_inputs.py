"""Finding and reading plain text. The stories here are model-written."""

import csv
import gzip
import io
import json
import tracemalloc
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.errors import InputError
from annotator.formats.inputs import Dating, find_inputs, find_uploaded_inputs
from annotator.formats.sources import find_files
from annotator.formats.stories import AmbiguousDatesError
from annotator.formats.timeml.plain import is_untagged
from annotator.text.dates import Order
from tests.formats.test_sources import STORY, lay_out, outcomes, passed_over, tarred, zipped
from tests.support.documents import parse, story
from tests.support.stories import AWKWARD_TEXT, body_of

PROSE = "The café’s roof fell in.\r\n"


def read(name, content, **dating):
    """(name, text, date) for each story, and the problem for each error."""
    content = content.encode() if isinstance(content, str) else content
    return [summary(identifier) for identifier in find_uploaded_inputs([(name, content)], Dating(**dating))]


def summary(found):
    if isinstance(found, InputError):
        return f"{found.line}: {found.problem}"
    document = found.read()
    return (
        found.name,
        body_of(document),
        document.creation_time and document.creation_time.attributes["value"],
    )


def table(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_text_and_tables_are_read_in_the_encodings_that_people_save(codec):
    assert read("a.txt", PROSE.encode(codec), date=date(2024, 3, 5)) == [("a.tml", PROSE, "2024-03-05")]
    assert read("b.csv", table([["id", "text"], ["a", PROSE]]).encode(codec)) == [("a.tml", PROSE, None)]


@pytest.mark.parametrize(
    "text", [AWKWARD_TEXT, "'=1+1 ", "It rained. " * 20_000], ids=["awkward", "formula", "long"]
)
def test_every_kind_of_table_keeps_a_text_exactly(text):
    rows = [["Doc ID", "Body", "Published"], ["a", text, "5 March 2024"]]
    record = dict(zip(*rows, strict=True))
    files = {
        "t.csv": table(rows),
        "semicolons.csv": "Stories;;\r\n\r\n" + table([*rows, ["", "", ""]], delimiter=";"),
        "t.tsv": table(rows, delimiter="\t"),
        "saved-as-text.txt": table(rows, delimiter="\t"),
        "t.jsonl": f"{json.dumps(record)}\r\n\r\n",
        "t.jsonl.gz": gzip.compress(json.dumps(record, ensure_ascii=False).encode()),
        "array.json": json.dumps([record], indent=2),
        "wrapped.json": json.dumps({"count": 1, "articles": [record]}, indent=2),
    }
    assert [
        name for name, content in files.items() if read(name, content) != [("a.tml", text, "2024-03-05")]
    ] == []


def test_quotation_marks_between_tabs_are_text_unless_a_spreadsheet_wrote_them():
    assert read("t.tsv", 'id\ttext\na\t"Go," she said.\nb\t"Stay\n') == [
        ("a.tml", '"Go," she said.', None),
        ("b.tml", '"Stay', None),
    ]


def test_a_character_that_xml_cannot_hold_is_recorded_and_reported():
    (found,) = find_uploaded_inputs([("a.jsonl", rb'{"text": "It rained.\fThen it\u0000stopped \ud83c"}')])
    assert body_of(found.read()) == "It rained. Then it stopped  "
    assert b'tlinker-replaced {"10": "U+000C", "18": "U+0000", "27": "U+D83C"}' in found.content
    assert "3 characters" in found.notes[0]


def test_ids_become_safe_names_and_stay_whole_in_the_document():
    ids = ["../../etc/a", "https://news.example/2024?x=1", "NUL", "é" * 300, "...", "b.txt", None, 7]
    lines = "".join(json.dumps({"id": source, "text": PROSE}) + "\n" for source in ids)
    found = list(find_uploaded_inputs([("t.jsonl", lines.encode())]))
    names = ["etc-a", "https-news.example-2024-x=1", "_NUL", "é" * 60, "story", "b", "t-7", "7"]
    assert [written.name for written in found] == [f"{name}.tml" for name in names]
    assert b"<DOCID>../../etc/a</DOCID>" in found[0].content


def dated(*dates, **dating):
    found = read("t.csv", table([["text", "date"], *([PROSE, outcome] for outcome in dates)]), **dating)
    return [written if isinstance(written, str) else written[2] for written in found]


def test_the_whole_column_decides_between_day_and_month():
    assert dated("05/03/2024", "25/03/2024") == ["2024-03-05", "2024-03-25"]
    assert dated("05/03/2024", "03/25/2024", order=Order.DAY_FIRST) == ["2024-05-03", "2024-03-25"]
    assert dated("05/03/2024", order=Order.MONTH_FIRST) == ["2024-05-03"]


@pytest.mark.parametrize("others", [[], ["25/03/2024", "03/25/2024"]], ids=["silent", "contradictory"])
def test_a_column_that_does_not_decide_is_asked_about_once(others):
    content = table(
        [
            ["text", "date"],
            *([PROSE, source] for source in ["05/03/2024", "06/03/2024", "7 May 2024", *others]),
        ]
    )
    question, *rest = find_uploaded_inputs([("t.csv", content.encode())])
    assert isinstance(question, AmbiguousDatesError)
    assert len(rest) == 1 + len(others)


def test_the_users_date_fills_an_empty_cell_but_not_a_bad_one():
    own, empty, partial = dated("2020-01-02", "", "March 2024", date=date(2024, 3, 5))
    assert (own, empty) == ("2020-01-02", "2024-03-05")
    assert partial.startswith("6: “March 2024” is not a whole date")


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("t.csv", "id,text\na,One, two\nb,Fine\n", "2: this row has more cells"),
        ("t.csv", 'id,text\na,"Go" now\nb,Fine\n', "2: this row cannot be read"),
        ("t.csv", "id,text\na, \nb,Fine\n", "2: this row has no text"),
        ("t.jsonl", '{"text": "Cut\n{"id": "b", "text": "Fine"}', "1: this is not valid JSON"),
        ("t.jsonl", '{"text": ["One"]}\n{"id": "b", "text": "Fine"}', "1: its text is not a string"),
        ("t.json", '[\n"One",\n{"id": "b", "text": "Fine"}]', "2: this is not a JSON object"),
    ],
)
def test_a_bad_row_is_named_by_its_line_and_hides_no_other(name, content, problem):
    error, fine = read(name, content)
    assert error.startswith(problem)
    assert fine == ("b.tml", "Fine", None)


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.txt", " \r\n", "empty"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        ("a.txt", bytes(range(256)), "binary"),
        ("a.txt", "<!DOCTYPE html><p>It rained.</p>", "web page"),
        ("a.pdf", "%PDF-1.7", "a PDF"),
        ("a.xlsx", zipped({"a": b""}), "spreadsheet"),
        ("a.txt.gz", b"no", "cannot be read"),
        ("a.tml", "It rained.", "not XML"),
        ("a.ann", "T1\tEvent 0 4\tRain", "its text is missing"),
        ("t.csv", "id,words\na,b\n", "no column is called text"),
        ("t.csv", "text,Text\na,b\n", "two columns"),
        ("t.csv", "id,text\n", "no rows"),
        ("t.csv", 'id,text\na,"Cut\nb,short\n', "Close its quotes"),
        ("t.json", '[{"text": "Cut', "rest of the file was not read"),
        ("t.json", "[" * 100_000, "nested too deep"),
        ("t.jsonl", '{"words": "b"}', "no field is called text"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_an_unusable_file_is_one_clear_error(name, content, problem):
    try:
        (found,) = read(name, content)
    except InputError as error:
        found = error.problem
    assert problem in found


@given(st.sampled_from(["t.csv", "t.tsv", "t.json", "t.jsonl", "a.txt"]), st.data())
def test_any_jumble_is_read_or_refused(name, data):
    pieces = [
        "text",
        "date",
        "id",
        ",",
        "\t",
        '"',
        "\n",
        "\r",
        "{",
        "}",
        "[",
        "]",
        ":",
        "1/2/03",
        "\0",
        '{"text":',
    ]
    assert read(name, "".join(data.draw(st.lists(st.sampled_from(pieces)))))


@pytest.mark.parametrize(
    ("rows", "last", "kept"),
    [("b,Fine\nc,Fine\nd,Fine\n", 5, []), ('b,Fine\nc,"Fine"\nd,Fine\n', 4, [("d.tml", "Fine", None)])],
    ids=["to the end", "to the next quote"],
)
def test_an_unclosed_quote_names_the_rows_that_it_swallows(rows, last, kept):
    error, *rest = read("t.csv", f'id,text\na,"Cut\n{rows}')
    assert error.startswith("2: this row cannot be read")
    assert error.endswith(f"It runs on to line {last}, so no row on those lines was read.")
    assert rest == kept


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "t.jsonl",
            '{"text": "It fell.", "spans": ""}\n' + '{"text": "It fell.", "spans": "fell"}\n' * 2,
        ),
        ("t.csv", "text,spans\nIt fell.,[]\n" + 'It fell.,"[[3, 7]]"\n' * 2),
    ],
)
def test_another_tools_spans_are_said_once_to_be_left_out(name, content):
    note = (
        "The field “spans” was left out of every row, as it is not annotation in a form that tlinker reads."
    )
    assert [found.notes for found in find_uploaded_inputs([(name, content.encode())])] == [(), (note,), ()]


def test_a_text_file_that_holds_timeml_is_timeml():
    assert [found.content for found in find_uploaded_inputs([("a.txt", STORY)])] == [STORY]
    assert read("a.txt", "<5% of crews struck.") == [("a.tml", "<5% of crews struck.", None)]


@pytest.mark.parametrize("pack", [None, zipped, tarred])
def test_a_corpus_papers_are_no_stories(tmp_path, pack):
    papers = dict.fromkeys(["README.txt", "LICENSE", "CORPUS-COPYRIGHT.txt", "doc/about.txt"], b"Some words.")
    files = {
        **papers,
        "a.tml": STORY,
        "b.txt": PROSE.encode(),
        "links.csv": b"a,b\n",
        "train.txt": b"a.tml\n",
    }
    files |= {"splits.json": b'["a"]', "terms-agreed.txt": PROSE.encode()}
    files["more/t.csv"] = b"text,date\nOne,01/02/2024\nTwo,20/02/2024\n"
    path = tmp_path / {None: "", zipped: "all.zip", tarred: "all.tgz"}[pack]
    lay_out(tmp_path, {path.name: pack(files)} if pack else files)
    assert sorted(outcomes(find_inputs([path]))) == [
        "a.tml",
        "b.tml",
        "more/t-1.tml",
        "more/t-2.tml",
        "terms-agreed.tml",
    ]
    assert set(passed_over(find_inputs([path]), path)) == {*papers, "links.csv", "train.txt", "splits.json"}
    assert outcomes(find_files([path])) == ["a.tml"]
    assert set(passed_over(find_files([path]), path)) == files.keys() - {"a.tml"}


def test_without_timeml_a_story_may_be_about_a_licence(tmp_path):
    lay_out(tmp_path, dict.fromkeys(["README.txt", "pilot-loses-licence.txt"], PROSE.encode()))
    assert outcomes(find_inputs([tmp_path])) == ["pilot-loses-licence.tml"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["t.csv", "t.jsonl", "t.json"])
def test_a_table_is_never_whole_in_memory(tmp_path, name):
    record = json.dumps({"text": "It rained. " * 1000})
    contents = {"t.csv": "text\n" + ("It rained. " * 1000 + "\n") * 500, "t.jsonl": f"{record}\n" * 500}
    (tmp_path / name).write_text(contents.get(name) or f"[{','.join([record] * 500)}]")
    peaks = []
    for _ in range(2):  # One run may coincide with the growth of a table of the interpreter's own.
        tracemalloc.start()
        stories = sum(not isinstance(text, InputError) for text in find_inputs([tmp_path / name]))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert stories == 500
    assert min(peaks) < (tmp_path / name).stat().st_size / 2


def test_only_a_story_without_events_and_times_is_untagged():
    date_only = '<TimeML><DCT><TIMEX3 tid="t0" value="2024">2024</TIMEX3></DCT>It rained.</TimeML>'
    documents = [date_only, story(), "<TimeML><TEXT> </TEXT></TimeML>"]
    assert [is_untagged(parse(edited)) for edited in documents] == [True, False, False]
