"""What holds for the files of every tool."""

from pathlib import PurePosixPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.errors import InputError
from annotator.formats import records, walking
from annotator.formats.inputs import find_inputs
from annotator.formats.schemes import preset
from annotator.formats.sources import find_files, read_all
from annotator.formats.standoff import conversion
from annotator.formats.standoff.naming import Naming
from annotator.timeml.scheme import LINKS_ONLY
from tests.formats.test_sources import lay_out, tarred, zipped
from tests.support.standoff import (
    EXPECTED,
    LINKS,
    SPANS,
    TEXT,
    TOOLS,
    annotation,
    encoded,
    losses,
    only,
    refusal,
    upload,
)

every_tool = pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)


@every_tool
def test_it_gives_the_same_document(tool):
    source = only(tool())
    assert (source.name, annotation(source), losses(source), source.notes) == ("a.tml", EXPECTED, {}, ())


@every_tool
@pytest.mark.parametrize("find", [find_files, find_inputs])
def test_it_reads_from_a_folder_an_archive_or_its_own_paths(tool, find, tmp_path):
    files = encoded(tool())
    inner = {f"corpus/{name}": content for name, content in files.items()}
    lay_out(tmp_path, {**inner, "all.zip": zipped(inner), "all.tgz": tarred(inner)})
    for names in (["corpus"], ["all.zip"], ["all.tgz"], inner, [*inner][-1:]):
        (source,) = find([tmp_path / name for name in names])
        assert (PurePosixPath(source.name).name, annotation(source)) == ("a.tml", EXPECTED)


@every_tool
@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_it_reads_the_same_however_it_was_saved(tool, codec, line_end):
    files = tool(TEXT.replace("😊", "X") if codec == "cp1252" else TEXT)
    saved = {name.upper(): content.replace("\n", line_end) for name, content in files.items()}
    assert annotation(only(encoded(saved, codec))) == EXPECTED


@every_tool
def test_its_original_is_kept(tool):
    files = encoded(tool())
    kept = [content.strip() for _, content in only(files).original]
    assert len(kept) == len(files)
    assert all(original in content for original, content in zip(kept, files.values(), strict=True))


@every_tool
def test_unknown_names_are_counted_and_can_be_mapped(tool):
    files = tool(spans=[("left", "Trigger"), *SPANS[1:]], links=[LINKS[0], (0, "CAUSE_BEFORE", 2)])
    assert losses(only(files)) == {
        "Trigger": 1,
        "CAUSE_BEFORE": 1,
        "links to spans that were not carried over": 1,
    }
    mapped = only(files, Naming.of(LINKS_ONLY, ["trigger=Event", "cause before=before"]))
    assert (annotation(mapped), losses(mapped)) == (EXPECTED, {})


@every_tool
@pytest.mark.parametrize(
    ("scheme", "labels"), [("timeml", ["INCLUDES", "BEGUN_BY"]), ("thyme", ["CONTAINS", "BEGINS-ON"])]
)
def test_thymes_labels_are_kept_under_that_scheme(tool, scheme, labels):
    source = only(tool(links=[(1, "CONTAINS", 0), (2, "BEGINS-ON", 1)]), Naming(preset(scheme)))
    assert [label for _, label, _ in annotation(source)[1]] == labels
    assert source.conversion.in_thyme == (scheme != "thyme")


@every_tool
@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_STORY_CHARACTERS", "longer"), ("MAX_ANNOTATIONS", "more")]
)
def test_a_document_past_a_limit_is_refused(tool, monkeypatch, limit, message):
    monkeypatch.setattr(conversion, limit, 4)
    assert f"{message} than the limit" in refusal(tool())


@every_tool
def test_a_file_or_a_row_past_its_limit_is_refused(tool, monkeypatch):
    monkeypatch.setattr(walking, "MAX_FILE_BYTES", 60)
    monkeypatch.setattr(records, "MAX_ROW_CHARACTERS", 60)
    assert "than the limit" in refusal(tool(TEXT + " More." * 20_000))


@every_tool
@settings(max_examples=40)
@given(st.data())
def test_a_damaged_file_is_read_or_refused(tool, data):
    files = encoded(tool())
    name = [*files][-1]
    start = data.draw(st.integers(0, len(files[name])))
    patch = data.draw(st.sampled_from([b"", b"9", b"-", b'"', b"[]", b"null", b"\0", b"<", b"\xff", b"\n"]))
    files[name] = files[name][:start] + patch + files[name][start + data.draw(st.integers(0, 12)) :]
    found = upload(files)
    readable = [source for source in found if not isinstance(source, InputError) and source.conversion]
    assert found
    assert not any(isinstance(result, InputError) for result in read_all(readable))
