import io
import zipfile

import pytest

from annotator.formats.inputs import find_uploaded_inputs
from annotator.formats.link_tables import find_tables
from annotator.formats.pair_tables import is_pair_table
from annotator.formats.schemes import preset
from annotator.formats.sources import SourceFile
from annotator.formats.walking import PassedOver
from tests.support.documents import parse, story

MATRES = "story\topened\tflooded\t1\t2\tBEFORE\nstory\tclosed\tflooded\t3\t2\tEQUAL\n"
DENSE = "story\te1\te2\tb\nstory\te2\tt0\tii\n"


def tables_of(text, scheme):
    content = text.encode() if isinstance(text, str) else text
    return find_tables(preset(scheme), uploads=[("table.txt", content)])


def placed(text, scheme):
    """Return the links that a table gives the story, in the scheme's names, and the warnings."""
    tables = tables_of(text, scheme)
    assert tables.errors == []
    placement = tables.place(parse(story("ei4 BEFORE ei5")))
    links = placement.document.links.values()
    claims = [f"{link.source} {tables.scheme.name_of(link.relation)} {link.target}" for link in links]
    return claims, list(map(str, placement.warnings))


def test_rows_replace_the_files_links_in_their_order_and_direction():
    assert placed(MATRES, "matres") == (["ei1 BEFORE ei2", "ei3 EQUAL ei2"], [])
    assert placed(DENSE, "dense") == (["ei1 BEFORE ei2", "ei2 IS_INCLUDED t0"], [])
    assert placed("to,label,from,doc\nDCT,during_inv,e1,story.tml\n", "timeml") == (["ei1 DURING_INV t0"], [])


@pytest.mark.parametrize(
    "saved",
    [
        MATRES.replace("\n", "\r\n").encode("utf-8-sig"),
        MATRES.replace("\n", "\r").encode("utf-16"),
        MATRES.replace("\t", ";").replace("\n", ";;\n;;;;;;;\n"),
        MATRES.replace("\t", ", ").lower(),
        MATRES.replace("\t", "  "),
        MATRES.replace("\t2\t", "\t2.0\t"),
        "# A comment\n\n" + MATRES,
        "docid\tverb1\tverb2\teiid1\teiid2\trelation\n" + MATRES,
        "\n".join('"' + line.replace("\t", '","') + '"' for line in MATRES.splitlines()),
    ],
)
def test_a_table_reads_alike_however_it_was_saved(saved):
    assert placed(saved, "matres") == placed(MATRES, "matres")


@pytest.mark.parametrize(
    "text",
    [
        "Crews left on Monday",
        "Crews left\nThey came back today\n",
        "id,title,text,year,month,topic\na,Strike,Crews left on Monday.,2024,3,news\n",
        "document,from,to,text\nmail,Ann,Bob,We left.\n",
        "wsj_0006\nwsj_0007\n",
        "",
    ],
)
def test_stories_and_lists_are_not_taken_for_tables(text):
    assert not is_pair_table(text.encode())


@pytest.mark.parametrize(
    ("text", "scheme", "wanted"),
    [
        (MATRES.splitlines()[0], "timeml", "matres"),
        (MATRES.splitlines()[0], "dense", "matres"),
        (DENSE, "timeml", "dense"),
        (DENSE.splitlines()[0], "matres", "dense"),
        ("story e1 e2 BEFORE\nstory e2 e3 EQUAL\n", "timeml", "matres"),
    ],
)
def test_another_schemes_table_is_refused_whole_with_the_flag_to_add(text, scheme, wanted):
    tables = tables_of(text, scheme)
    (error,) = tables.errors
    assert not tables
    assert f"--scheme {wanted}" in str(error)


def test_an_unknown_label_and_a_broken_row_are_errors_with_their_lines():
    tables = tables_of(DENSE + "story\te3\te4\tsoon\nstory\te3\te5\tsoon\nstory\te4\n", "dense")
    assert [error.line for error in tables.errors] == [5, 3]
    assert "no label “soon”, so this row is left out, like 1 later row" in str(tables.errors[1])
    assert len(tables.by_story["story"]) == 2


def test_a_table_without_labels_is_no_annotation():
    (error,) = tables_of("story\te1\te2\n", "dense").errors
    assert "no row of this table has a label" in str(error)


def test_each_row_that_is_not_taken_as_it_stands_is_named():
    rows = ["e1 e2 b", "e1 e9 b", "e1 ei1 s", "e2 e1 a", "e1 e2 a", "e3 e4"]
    claims, warnings = placed("".join(f"story {row}\n" for row in rows), "dense")
    assert claims == ["ei1 BEFORE ei2", "ei1 AFTER ei2"]
    assert warnings == [
        "table.txt, line 2: story has no e9, so this row is left out.",
        "table.txt, line 3: this row joins e1 to itself, so it is left out.",
        "table.txt, line 4: this row repeats line 1, so it is left out.",
        "table.txt, line 5: line 1 gives this pair another label. Both are kept.",
        "table.txt, line 6: this row has no label, so its pair has no link.",
    ]


def test_a_row_whose_ids_name_other_words_is_left_out():
    claims, (warning,) = placed(MATRES.replace("closed", "resigned"), "matres")
    assert claims == ["ei1 BEFORE ei2"]
    assert "line 2: ei3 is “closed” in story, not “resigned”" in warning


def test_stories_that_match_no_document_are_named():
    tables = tables_of(DENSE + DENSE.replace("story", "other"), "dense")
    tables.place(parse(story()))
    assert list(map(str, tables.unmatched())) == [
        "table.txt: no document was found for 1 name, in 2 rows: other."
    ]


def test_a_table_is_never_a_story_and_one_in_an_archive_is_used_only_under_its_scheme():
    (refusal,) = find_uploaded_inputs([("table.txt", MATRES.encode())])
    assert "it is a table of pairs" in refusal.problem
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("story.tml", story())
        archive.writestr("table.txt", MATRES)
    uploads = [("corpus.zip", packed.getvalue())]
    for scheme, kinds in (("matres", [SourceFile]), ("timeml", [SourceFile, PassedOver])):
        tables = find_tables(preset(scheme), uploads=uploads)
        assert (bool(tables), tables.errors) == (scheme == "matres", [])
        assert [type(found) for found in find_uploaded_inputs(uploads, tables=tables.taken)] == kinds
    assert [type(error) for error in find_tables(preset("dense"), uploads=uploads).errors] == [PassedOver]
