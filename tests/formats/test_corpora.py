"""Other people's files, and the sample corpus, stay valid and in their own dialect when edited."""

from itertools import combinations, cycle

import pytest
from lxml import etree

from annotator.editing.draft import Draft
from annotator.editing.edits import Action
from annotator.errors import InputError
from annotator.formats.sources import find_files
from annotator.formats.timeml.writer import write_document
from annotator.resources import SAMPLE_CORPUS
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import NON_ANSWERS, TIMEML
from annotator.timeml.scheme import LINKS_ONLY
from tests.support.documents import do, meaning, parse, story, written

LABELS = (*TIMEML, *NON_ANSWERS, "allen:overlaps", "bruce:before", "tempeval:overlap")


def schema(data, name):
    path = str(data / "schemas" / name)
    return etree.DTD(path) if name.endswith(".dtd") else etree.XMLSchema(file=path)


def problems(validator, content):
    validator.validate(etree.fromstring(content))
    return [error.message for error in validator.error_log]


def edit_thoroughly(document, labels):
    draft = Draft(document)
    linked = [link.pair for link in document.links.values() if document.is_sound(link)]
    bare = [mention.id for mention in document.mentions.values() if not mention.declared]
    for key in list(draft.links)[-2:]:
        do(draft, Action.DELETE, key=key)
    for source, target in (*linked[:6], *combinations([*bare[:2], *list(document.mentions)[:3]], 2)):
        do(draft, f"{source} {next(labels)} {target}")
    return draft


def other_elements(document):
    return [
        (element.name, element.attributes)
        for element in document.markup.elements
        if element.name not in ("TLINK", "MAKEINSTANCE", "!--")
    ]


@pytest.mark.parametrize(
    ("corpus", "schema_name"),
    [
        ("timebank-1.1", "timeml_1.1.xsd"),
        ("aquaint-1.0", "aquaint-timebank.dtd"),
        ("tbaq-cleaned", "tempeval3.xsd"),
    ],
)
def test_edits_keep_a_corpus_valid_and_read_back_equal(data, corpus, schema_name):
    validator, labels = schema(data, schema_name), cycle(LABELS)
    for number, source in enumerate(find_files([data / "timeml" / corpus])):
        document = source.read()
        links = edit_thoroughly(document, labels).links
        if number % 25 == 0:
            inferred = TemporalGraph(document, LINKS_ONLY, links).inferred_links()
            links |= {f"inferred {at}": link for at, link in enumerate(inferred)}
        content = write_document(document, links)
        again = parse(content)
        assert problems(validator, content) == problems(validator, document.content), source.name
        assert meaning(again, again.links) == meaning(document, links), source.name
        assert other_elements(again) == other_elements(document), source.name
        assert again.text.split() == document.text.split(), source.name


def test_a_file_with_no_instances_meets_the_tempeval3_schema_once_linked(data):
    content = written(edit_thoroughly(parse(story(instances=0)), cycle(LABELS)))
    assert b"<MAKEINSTANCE" in content
    assert problems(schema(data, "tempeval3.xsd"), content) == []


@pytest.mark.parametrize(
    "name",
    [
        "causal-timebank.tml",
        "french-tempeval2.xml",
        "heideltime-german.tml",
        "spanish-tempeval3.tml",
        "tempeval1.tml",
        "tieval-from-to.tml",
        "timebank-1.2.tml",
    ],
)
def test_a_dialect_is_read_and_corrected_in_its_own_spelling(data, name):
    document = parse((data / "dialects" / name).read_bytes())
    assert document.mentions
    # The Spanish corpus writes STARTED_BY, which is no TimeML relation.
    assert {link.relation for link in document.links.values() if not document.is_sound(link)} <= {
        "STARTED_BY"
    }
    labels = cycle(["BEFORE", document.dialect.spell("tempeval:overlap"), "CANNOT_TELL"])
    draft = edit_thoroughly(document, labels)
    again = parse(written(draft))
    assert meaning(again, again.links) == meaning(document, draft.links)
    assert again.dialect == document.dialect
    assert len(again.markup.named("MAKEINSTANCE")) == len(document.markup.named("MAKEINSTANCE"))


@pytest.mark.parametrize(("name", "tool"), [("cat-standoff.xml", "CAT"), ("tarsqi-standoff.ttk", "TARSQI")])
def test_a_stand_off_format_is_named(data, name, tool):
    with pytest.raises(InputError, match=f"stand-off annotation from {tool}"):
        parse((data / "dialects" / name).read_bytes())


def test_the_sample_corpus_has_a_dozen_sound_stories_and_two_contradictions():
    stories = [source.read() for source in find_files(SAMPLE_CORPUS.glob("*/"))]
    assert len(stories) >= 12
    for document in stories:
        assert 150 <= len(document.text[slice(*document.body)].split()) <= 500, document.name
        assert document.warnings == ()
    assert sum(bool(TemporalGraph(document, LINKS_ONLY).conflicts) for document in stories) == 2
    assert any(not found.links for found in stories)


@pytest.mark.parametrize(
    ("layout", "schema_name"), [("timebank", "tempeval3.xsd"), ("aquaint", "aquaint-timebank.dtd")]
)
def test_the_sample_corpus_is_valid(data, layout, schema_name):
    validator = schema(data, schema_name)
    found = {found.name: problems(validator, found.content) for found in find_files([SAMPLE_CORPUS / layout])}
    assert found == {name: [] for name in found}
