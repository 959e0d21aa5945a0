from dataclasses import replace

import pytest

from annotator.errors import InputError
from annotator.formats.scheme_bundles import read_bundle, write_bundle
from annotator.formats.schemes import preset
from annotator.timeml.scheme import PRESETS

TOML = "ours.toml", b'extends = "dense"\nguidelines = "notes/Rules.md"\n\n[pairs]\ntable = "pairs.tsv"\n'
RULES = "rules.md", "Caf\xe9 “first”.\r\n".encode("cp1252")
TABLE = "pairs.tsv", b"\xef\xbb\xbfstory\tei1\tei2\r\nstory\tei2\tDCT\r\n"


def read_again(scheme):
    bundle = write_bundle(scheme)
    return read_bundle([file for file in (bundle.definition, bundle.guidelines, bundle.table) if file])


def test_uploaded_files_are_found_whatever_their_folder_case_and_encoding():
    scheme = read_bundle([RULES, TABLE, TOML, TOML])
    assert (scheme.name, scheme.guidelines.strip()) == ("ours", "Café “first”.")
    assert scheme.pairs.table == {"story": (("ei1", "ei2"), ("ei2", "DCT"))}
    assert read_again(scheme) == scheme


def test_a_file_that_was_not_uploaded_is_never_read_from_disk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rules.md").write_text("On the server.")
    for name in ("rules.md", (tmp_path / "rules.md").as_posix()):
        with pytest.raises(InputError, match=r"ours\.toml, line 1: .* not among the uploaded files"):
            read_bundle([("ours.toml", f'guidelines = "{name}"'.encode())])


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ([RULES], "exactly one file whose name ends in .toml"),
        ([TOML, ("other.toml", b"")], "exactly one file"),
        ([TOML, ("ours.toml", b"")], "two different files"),
        ([("ours.toml", b"name = 'ours'"), RULES], "rules.md: ours.toml does not name this file"),
        ([("ours.toml", b'\nextends = "nothing"')], "line 2: there is no preset"),
        ([("ours.toml", b"\x89PNG\0\0")], "not valid TOML"),
    ],
)
def test_a_faulty_upload_is_refused_with_its_cause(files, cause):
    with pytest.raises(InputError, match=cause):
        read_bundle(files)


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_with_guidelines_from_the_app_is_read_again_from_its_download(name):
    assert read_again(preset(name)) == preset(name)
    again = read_again(replace(preset(name), guidelines="# Ours"))
    assert (again.name, again.guidelines) == (name, "# Ours")
    assert (again.choices, again.pairs) == (preset(name).choices, preset(name).pairs)
