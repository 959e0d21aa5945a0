import ast
import doctest
import inspect
import re
import subprocess
import sys
from importlib import import_module

import pytest

import annotator
from annotator import InputError, Link, ModelError, Origin, OutputError
from annotator.resources import PACKAGE, SAMPLE_CORPUS
from tests.support.documents import parse, story

WITH_EXAMPLES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if b">>> " in path.read_bytes()
]


@pytest.mark.parametrize("module", WITH_EXAMPLES)
@pytest.mark.filterwarnings("ignore:Left out")
def test_docstring_examples_run(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testmod(import_module(module), extraglobs={"annotator": annotator})
    assert attempted and not failed


@pytest.mark.parametrize("name", [name for name in annotator.__all__ if not name.isupper()])
def test_every_public_name_is_documented(name):
    # The source is read because a dataclass or a subclass has a `__doc__` even when nobody wrote one.
    (definition,) = ast.parse(inspect.getsource(getattr(annotator, name))).body
    assert ast.get_docstring(definition)
    assert isinstance(definition, ast.ClassDef) or ">>> " in ast.get_docstring(definition)


def test_the_manual_names_all_that_is_public_and_its_examples_run(tmp_path, monkeypatch):
    manual = (PACKAGE.parent / "docs" / "python.md").read_text(encoding="utf-8")
    assert not [name for name in annotator.__all__ if not re.search(rf"`{name}[`(]", manual)]
    monkeypatch.chdir(tmp_path)
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", manual, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed


def test_importing_the_package_loads_no_large_library_and_its_names_can_be_completed():
    script = "import sys, annotator; print(*sys.modules, *dir(annotator))"
    words = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {"numpy", "pandas", "networkx", "spacy", "sqlalchemy"}.isdisjoint(words.split())
    assert set(annotator.__all__) <= set(words.split())


def test_a_document_is_written_as_it_was_read(tmp_path):
    path = SAMPLE_CORPUS / "timebank" / "bridge-closure.tml"
    annotator.write(annotator.read(str(path)), tmp_path / "new" / "copy.tml")
    assert (tmp_path / "new" / "copy.tml").read_bytes() == path.read_bytes()


def test_an_added_link_can_make_a_conflict(tmp_path):
    document = parse(story("ei1 BEFORE ei2"))
    assert annotator.check(document) == []
    annotator.write(document, tmp_path / "a.tml", add=[Link("ei2", "BEFORE", "ei1")])
    (conflict,) = annotator.check(annotator.read(tmp_path / "a.tml"))
    assert [link.id for link in conflict.links] == ["l1", "l2"]


def test_proposals_agree_with_each_other_and_stay_proposals(tmp_path):
    document = annotator.read(SAMPLE_CORPUS / "timebank" / "ferry-strike.tml")
    proposals = annotator.propose(document)
    annotator.write(document, tmp_path / "a.tml", add=proposals)
    assert {link.origin for link in annotator.read(tmp_path / "a.tml").links.values()} == {Origin.PROPOSED}
    asserted = [Link(link.source, link.relation, link.target) for link in proposals]
    annotator.write(document, tmp_path / "a.tml", add=asserted)
    assert annotator.check(annotator.read(tmp_path / "a.tml")) == []


def test_failures_are_tlinker_errors_and_leave_no_file(tmp_path, monkeypatch):
    document = parse(story())
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"gone\.tml"):
        annotator.read("gone.tml")
    with pytest.raises(InputError, match="ei99"):
        annotator.write(document, "a.tml", add=[Link("ei1", "BEFORE", "ei99")])
    with pytest.raises(OutputError):
        annotator.write(document, ".")
    with pytest.raises(ModelError):
        annotator.propose(document, model=tmp_path / "no-model")
    assert list(tmp_path.iterdir()) == []


def test_a_scheme_is_a_name_a_path_or_loaded(tmp_path):
    path = tmp_path / "own.toml"
    path.write_text('extends = "dense"\n')
    # Dense's INCLUDES lets two events start together, and TimeML's does not.
    document = parse(story("ei1 INCLUDES ei2", "ei2 BEGINS ei1"))
    assert len(annotator.check(document)) == 1
    for scheme in ("dense", path, str(path), annotator.load_scheme(path)):
        assert annotator.check(document, scheme=scheme) == []
    with pytest.raises(InputError, match="neither a preset"):
        annotator.check(document, scheme="matress")


def test_proposals_carry_their_schemes_names_and_are_written_with_its_meanings(tmp_path):
    document, scheme = parse(story()), annotator.load_scheme("matres")
    proposals = annotator.propose(document, scheme="matres")
    assert [(link.source, link.target) for link in proposals] == [
        (f"ei{n}", f"ei{n + 1}") for n in range(1, 5)
    ]
    assert {link.relation for link in proposals} <= {"BEFORE", "AFTER", "EQUAL", "VAGUE"}
    annotator.write(document, tmp_path / "a.tml", add=proposals)
    written = annotator.read(tmp_path / "a.tml")
    assert [link.relation for link in written.links.values()] == [
        scheme.label_named(link.relation) for link in proposals
    ]
    assert annotator.propose(written, scheme=scheme) == []


def test_links_are_added_and_conflicts_reported_by_a_schemes_names(tmp_path):
    added = [Link("ei1", "CONTAINS", "ei2"), Link("ei1", "BEFORE", "ei2")]
    annotator.write(parse(story()), tmp_path / "a.tml", add=added, scheme="thyme")
    (conflict,) = annotator.check(annotator.read(tmp_path / "a.tml"), scheme="thyme")
    assert {link.seen_from("ei2").relation for link in conflict.links} == {"CONTAINED-BY", "AFTER"}


def test_a_table_is_written_with_a_warning_for_what_it_lacks(tmp_path):
    document, path = parse(story("ei1 BEFORE t0")), tmp_path / "pairs.tsv"
    with pytest.warns(UserWarning) as caught:
        annotator.write(document, path, add=[Link("ei2", "AFTER", "ei1")], scheme="matres", to="table")
    assert path.read_text() == "story\topened\tflooded\t1\t2\tBEFORE\n"
    assert [str(warning.message) for warning in caught] == [
        "story has 3 pairs with no answer.",
        "Left out of the table: 1 link on pairs that the scheme does not list, in story.",
    ]
    with pytest.raises(OutputError, match="timeml, jsonl, table"):
        annotator.write(document, path, to="xml")
