import gzip
import io
import os
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.errors import InputError
from annotator.formats import sources, walking
from annotator.formats.corpus import corpus_files, read_passages
from annotator.formats.inputs import find_inputs
from annotator.formats.sources import find_files, find_uploads, read_all
from annotator.formats.standoff.record import Standoff
from annotator.formats.walking import PassedOver
from tests.support.documents import story

STORY = story().encode()
FILES = {
    "a.tml": STORY,
    "deep/b.TML.XML": STORY,
    "deep/c.txt": STORY,
    "deep/d.tml.gz": gzip.compress(STORY, mtime=0),
    "README.txt": b"These files start with <TimeML>.",
    "__MACOSX/._a.tml": b"\0",
    "deep/.hidden.tml": b"\0",
}
NAMES = ["a.tml", "deep/b.TML.XML", "deep/c.txt", "deep/d.tml"]
CLUTTER = {
    "README.txt": "it is not TimeML.",
    "__MACOSX": "it is hidden.",
    "deep/.hidden.tml": "it is hidden.",
}
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links and POSIX permissions")


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.GNU_FORMAT) as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return gzip.compress(buffer.getvalue(), mtime=0)


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def outcomes(found):
    results = (result for result in read_all(found) if not isinstance(result, PassedOver))
    return [result.problem if isinstance(result, InputError) else result[0].name for result in results]


def passed_over(found, under):
    reports = (report for report in found if isinstance(report, PassedOver))
    return {Path(report.path).relative_to(under).as_posix(): report.problem for report in reports}


def test_a_folder_yields_its_timeml_and_no_clutter(tmp_path):
    lay_out(tmp_path, FILES)
    files = [found for found in find_files([tmp_path]) if not isinstance(found, PassedOver)]
    assert [(file.name, file.content) for file in files] == [(name, STORY) for name in NAMES]
    assert passed_over(find_files([tmp_path]), tmp_path) == CLUTTER


@pytest.mark.parametrize(("name", "pack"), [("all.zip", zipped), ("all.tar.gz", tarred)])
def test_an_archive_reads_like_its_folder_from_disk_or_upload(tmp_path, name, pack):
    (tmp_path / name).write_bytes(pack(FILES))
    assert outcomes(find_files([tmp_path / name])) == NAMES
    assert outcomes(find_uploads([(name, pack(FILES))])) == NAMES
    assert passed_over(find_uploads([(name, pack(FILES))]), name) == CLUTTER


def test_a_link_and_an_archive_inside_an_archive_are_listed():
    buffer, link = io.BytesIO(), tarfile.TarInfo("b.tml")
    link.type, link.linkname = tarfile.SYMTYPE, "a.tml"
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        archive.addfile(link)
        archive.addfile(tarfile.TarInfo("more.zip"))
    reasons = passed_over(find_uploads([("all.tar", buffer.getvalue())]), "all.tar")
    assert reasons["b.tml"].startswith("it is a link")
    assert reasons["more.zip"].startswith("it is an archive inside an archive")


def test_a_bad_path_does_not_hide_the_others(tmp_path):
    lay_out(tmp_path, {"bad.zip": b"no", "empty/notes.md": b"", "a.tml": b"", "b.tml": STORY})
    found = outcomes(
        find_files(tmp_path / n for n in ("gone", "x" * 300, "bad.zip", "empty", "a.tml", "b.tml"))
    )
    expected = [
        "no such file",
        "cannot be read",
        "archive cannot be read",
        "holds no TimeML",
        "empty",
        "b.tml",
    ]
    assert [part for part, outcome in zip(expected, found, strict=True) if part not in outcome] == []


@pytest.mark.parametrize("name", ["../a.tml", "/a.tml", "..\\a.tml", "C:/a.tml"])
def test_a_member_that_leads_outside_its_archive_is_refused(name):
    refused, kept = outcomes(find_uploads([("all.zip", zipped({name: STORY, "b.tml": STORY}))]))
    assert "leads outside" in refused
    assert kept == "b.tml"


def test_an_uploads_name_stays_relative():
    assert outcomes(find_uploads([("../../a.tml", STORY), ("C:\\b.tml", STORY)])) == ["a.tml", "C/b.tml"]


@pytest.mark.parametrize(
    ("limit", "message"),
    [("MAX_FILE_BYTES", "larger than"), ("MAX_ARCHIVE_BYTES", "unpacks"), ("MAX_ARCHIVE_MEMBERS", "unpacks")],
)
def test_a_limit_is_named_when_passed(monkeypatch, limit, message):
    monkeypatch.setattr(walking, limit, 1)
    assert message in outcomes(find_uploads([("all.zip", zipped({"a.tml": STORY, "b.tml": STORY}))]))[-1]


def test_the_miner_has_the_same_limits(monkeypatch, tmp_path):
    monkeypatch.setattr(walking, "MAX_ARCHIVE_MEMBERS", 1)
    lay_out(tmp_path, {"all.zip": zipped({"a.txt": b"It rained.", "b.txt": b"It snowed."})})
    first, refusal = read_passages(*corpus_files([tmp_path]))
    assert (first.document, first.text) == ("a.txt", "It rained.")
    assert "Unpack it" in refusal.text


@pytest.mark.parametrize("find", [find_files, find_inputs])
def test_a_further_format_is_read_wherever_timeml_is(monkeypatch, tmp_path, find):
    def read(entry):
        with entry.open() as stream:
            for word in stream.read().decode().split():
                story = Standoff("words", word, name=f"{word}.tml")
                yield story if word.isalpha() else InputError(entry.path, f"{word} is no word.")

    words = sources.Format(lambda entry, head: entry.name.lower().endswith(".words"), read)
    monkeypatch.setattr(sources, "FORMATS", [words, *sources.FORMATS])
    lay_out(tmp_path, {"a.tml": STORY, "more.zip": zipped({"list.WORDS": b"b 7 c"})})
    assert outcomes(find([tmp_path])) == ["a.tml", "b.tml", "7 is no word.", "c.tml"]


@given(st.sampled_from([("a.zip", zipped(FILES)), ("a.tgz", tarred(FILES))]), st.data())
def test_a_damaged_archive_is_reported_or_read(upload, data):
    name, content = upload
    at = data.draw(st.integers(0, len(content) - 1))
    damaged = content[:at] + data.draw(st.binary(max_size=2)) + content[at + 2 :]
    assert outcomes(find_uploads([(name, damaged)]))


def test_a_zip_member_that_is_cut_short_is_reported():
    content = bytearray(zipped({"a.tml": STORY}))
    content[28:30] = b"\xff\x7f"  # The length of the header's extra field, which now runs past the end.
    assert "cannot be read" in outcomes(find_uploads([("a.zip", bytes(content))]))[0]


def test_a_latin_1_name_in_an_archive_becomes_text():
    assert outcomes(find_uploads([("a.tgz", tarred({"caf\udce9.tml": STORY}))])) == ["café.tml"]


@posix_only
def test_linked_folders_are_followed_but_not_in_circles(tmp_path):
    lay_out(tmp_path, {"corpus/a.tml": STORY, "elsewhere/b.tml": STORY})
    for name, target in {"more": "../elsewhere", "up": "..", "z.tml": "gone"}.items():
        (tmp_path / "corpus" / name).symlink_to(target)
    *names, dangling = outcomes(find_files([tmp_path / "corpus"]))
    assert names == ["a.tml", "more/b.tml"]
    assert "cannot be read" in dangling
    assert passed_over(find_files([tmp_path / "corpus"]), tmp_path) == {
        "corpus/up": "it is a link to a folder that holds it."
    }


@posix_only
def test_an_unreadable_folder_is_reported(tmp_path):
    lay_out(tmp_path, {"a.tml": STORY, "locked/b.tml": STORY})
    (tmp_path / "locked").chmod(0)
    found, enforced = outcomes(find_files([tmp_path])), not os.access(tmp_path / "locked", os.R_OK)
    (tmp_path / "locked").chmod(0o700)
    if not enforced:
        pytest.skip("permissions do not bind this user")
    assert found[0] == "a.tml"
    assert "Permission denied" in found[1]
