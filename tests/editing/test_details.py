"""Editing SLINKs, ALINKs and signals, and writing them."""

import json
import random
from itertools import cycle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from annotator.editing import changes, spans
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Edit, Refusal
from annotator.formats.schemes import preset
from annotator.formats.sources import find_files
from annotator.timeml.links import Claim, Link, Origin
from annotator.timeml.markables import Kind
from annotator.timeml.subordination import other_links, types_in
from tests.support.details import ALINK, SIGNALLED, SLINK, any_detail, details, others, placed, signals
from tests.support.documents import do, parse, story, written
from tests.support.editing import any_edit


@pytest.fixture
def draft():
    return Draft(parse(SIGNALLED))


def text(draft):
    return written(draft).decode()


def delete_span(draft, key):
    return do(draft, Action.DELETE_SPAN, span=key, keys=tuple(spans.attached(draft, key)))


def replayed(draft):
    log = (Edit.from_json(json.loads(json.dumps(edit.to_json()))) for edit in draft.log)
    return Draft(draft.document.source, log)


@pytest.mark.parametrize(
    ("pair", "said", "old", "new"),
    [
        ("ei1 ei2", ["ei1 FACTIVE ei2"], "MODAL", "FACTIVE"),
        ("ei1 ei2", [], f"\n{SLINK}", ""),
        (
            "ei4 ei3",
            ["ei4 INITIATES ei3"],
            "'ei3'  relatedToEventInstance='ei4'",
            '"ei4"  relatedToEventInstance="ei3"',
        ),
        (
            "ei2 ei5",
            ["ei5 EVIDENTIAL ei2"],
            SLINK,
            f'{SLINK}\n<SLINK lid="l10" relType="EVIDENTIAL" eventInstanceID="ei5" subordinatedEventInstance="ei2"/>',
        ),
        (
            "ei1 ei2",
            ["ei1 CONTINUES ei2"],
            f"{SLINK}\n{ALINK}",
            f'{ALINK}\n<ALINK lid="l10" relType="CONTINUES" eventInstanceID="ei1" relatedToEventInstance="ei2"/>',
        ),
    ],
    ids=["relabel", "delete", "reverse", "add", "another element"],
)
def test_an_edit_changes_only_its_own_bytes_and_can_be_undone(draft, pair, said, old, new):
    links, basis = dict(draft.links), draft.basis
    do(draft, **details(pair, *said))
    assert text(draft) == text(replayed(draft)) == SIGNALLED.replace(old, new)
    assert draft.links == links and draft.basis != basis
    do(draft, Action.UNDO)
    assert text(draft) == SIGNALLED and draft.document is draft.document.source
    do(draft, Action.REDO)
    assert text(draft) == SIGNALLED.replace(old, new)


def test_a_link_that_is_deleted_and_added_again_is_the_files_own_element(draft):
    do(draft, Action.DELETE, key=other_links(draft.document)[0].key)
    assert others(draft.document) == ["ei3 INITIATES ei4"]
    do(draft, **details("ei1 ei2", "ei1 MODAL ei2", "ei1 MODAL ei2"))
    assert text(draft) == SIGNALLED


@pytest.mark.parametrize(
    ("pair", "claim", "code"),
    [
        ("ei1 t0", ("SLINK", "ei1", "MODAL", "t0"), Refusal.BAD_LINK),
        ("ei1 ei2", ("SLINK", "ei1", "MODAL", "ei3"), Refusal.BAD_LINK),
        ("ei1 ei2", ("ALINK", "ei1", "MODAL", "ei2"), Refusal.BAD_LINK),
        ("ei1 ei2", ("SLINK", "ei1", "BEFORE", "ei2"), Refusal.BAD_LINK),
        ("ei1 ei1", ("SLINK", "ei1", "MODAL", "ei1"), Refusal.GONE),
        ("ei1 ei9", ("SLINK", "ei1", "MODAL", "ei9"), Refusal.GONE),
    ],
)
def test_a_link_that_timeml_does_not_allow_is_refused(draft, pair, claim, code):
    assert do(draft, **details(pair) | {"claims": (Claim(*claim),)}).refusal is code
    assert text(draft) == SIGNALLED


def test_an_older_reltype_can_stay_beside_a_new_link_and_be_reversed():
    draft = Draft(parse(SIGNALLED.replace("MODAL", "NEGATIVE")))
    claims = Claim("SLINK", "ei2", "NEGATIVE", "ei1"), Claim("ALINK", "ei1", "TERMINATES", "ei2")
    do(draft, **details("ei1 ei2") | {"claims": claims})
    assert others(parse(text(draft))) == ["ei1 TERMINATES ei2", "ei2 NEGATIVE ei1", "ei3 INITIATES ei4"]


def test_an_added_link_goes_with_its_event_and_comes_back_with_it(draft):
    do(draft, **details("ei2 ei5", "ei5 MODAL ei2"))
    assert do(draft, Action.DELETE_SPAN, span="ei5").refusal is Refusal.HAS_LINKS
    delete_span(draft, "ei5")
    assert "ei5" not in text(draft)
    do(draft, Action.UNDO)
    assert "ei5 MODAL ei2" in others(parse(text(draft)))


def test_an_event_without_an_instance_gets_one_for_its_new_link():
    draft = Draft(parse(story(instances=4)))
    do(draft, **details("ei1 ei5", "ei1 MODAL ei5"))
    read = parse(text(draft))
    assert others(read) == ["ei1 MODAL ei5"] and not read.warnings


@pytest.mark.parametrize(
    ("pair", "signal", "old", "new"),
    [
        ("ei1 ei2", "s3", 'signalID="s1"', 'signalID="s3"'),
        ("ei2 ei1", "", ' signalID="s1"', ""),
        ("ei3 ei4", "s2", '"ei4"/>', '"ei4" signalID="s2"/>'),
        ("ei1 ei2", "s1", "", ""),
    ],
)
def test_a_signal_is_set_or_removed_without_touching_the_rest(draft, pair, signal, old, new):
    do(draft, **details(pair, signal=signal))
    assert text(draft) == text(replayed(draft)) == SIGNALLED.replace(old, new)
    do(draft, Action.UNDO)
    assert text(draft) == SIGNALLED


@pytest.mark.parametrize(("pair", "signal"), [("ei1 ei2", "ei3"), ("ei1 ei2", "s9"), ("ei1 ei5", "s1")])
def test_a_signal_needs_a_link_and_a_marked_word(draft, pair, signal):
    assert do(draft, **details(pair, signal=signal)).refusal is Refusal.GONE


@pytest.mark.parametrize("label", ["AFTER", "bruce:before", preset("matres").label_named("EQUAL")])
def test_relabelling_keeps_the_signal_even_in_a_comment(draft, label):
    do(draft, **details("ei3 ei4", signal="s2"))
    do(draft, f"ei2 {label} ei1"), do(draft, f"ei3 {label} ei4")
    read = parse(text(draft))
    assert sorted(signals(read, read.links).values()) == ["Afterwards", "Then"]
    again = Draft(read)
    delete_span(again, "s1")
    assert "s1" not in text(again) and "s2" in text(again)


def test_no_relation_has_no_signal(draft):
    do(draft, "ei1 NO_RELATION ei2")
    assert text(draft).count("s1") == 1


def test_a_deleted_signal_leaves_no_reference_and_undo_brings_them_back(draft):
    do(draft, **details("ei1 ei2", signal="s2"))
    do(draft, "ei4 BEFORE ei5", proposed="BEFORE", signal="s2")
    delete_span(draft, "s1")
    before = text(draft)
    assert before.count("s2") == 4
    delete_span(draft, "s2")
    assert "signalID" not in text(draft)
    do(draft, Action.UNDO)
    assert text(draft) == before


def test_only_an_accepted_proposal_brings_its_signal_and_never_over_the_files(draft):
    do(draft, "ei2 BEFORE ei3", proposed="BEFORE", signal="s3")
    do(draft, "ei4 AFTER ei5", proposed="BEFORE", signal="s2")
    do(draft, "ei1 BEFORE ei5", proposed="BEFORE", signal="s9")
    do(draft, "ei1 AFTER ei2", proposed="AFTER", signal="s3")
    proposal = Link("ei2", "BEFORE", "ei4", Origin.PROPOSED, signal="s2")
    draft.apply(Edit("all", Action.ACCEPT_ALL, changes.accept_all(draft, [proposal])))
    read = parse(text(draft))
    assert signals(read, read.links) == {(1, 2): "Then", (2, 3): "later", (2, 4): "Afterwards"}


def test_an_edit_that_has_no_such_links_is_stored_as_before(draft):
    assert do(draft, "ei1 AFTER ei2").to_json().keys() == {"id", "action", "changes", "pair"}


@settings(max_examples=80)
@given(st.randoms(use_true_random=True))
def test_any_edits_read_back_replay_and_undo(chance):
    draft = Draft(parse(SIGNALLED))
    for _ in range(chance.randrange(25)):
        chance.choice([any_detail, any_edit])(draft, chance.choice)
    do(draft, Action.REOPEN)
    content = written(draft)
    read = parse(content)
    assert placed(read) == placed(draft.document) and not read.warnings
    assert signals(read, read.links) == signals(draft.document, draft.links)
    assert set(etree.fromstring(content).xpath("//@signalID")) <= read.markables.keys()
    assert written(replayed(draft)) == content
    while draft.done:
        do(draft, Action.UNDO)
    assert text(draft) == SIGNALLED


def edit_throughout(document):
    """Reverse, relabel or delete each SLINK and ALINK, add some, and give some links a signal."""
    draft, choose, types = (
        Draft(document),
        random.Random(0).choice,
        cycle(sorted(types_in(document).keys() - {"NEGATIVE"})),
    )
    events = [key for key, mention in document.mentions.items() if mention.kind is Kind.EVENT]
    for first, second in [
        *(link.pair for link in other_links(document)),
        *zip(events[:12:2], events[1::2], strict=False),
    ]:
        said = choose([[], [f"{first} {next(types)} {second}"], [f"{second} {next(types)} {first}"]])
        do(draft, **details(f"{first} {second}", *said)) if first and second else None
    marked = [key for key, span in document.markables.items() if span.kind is Kind.SIGNAL]
    for link in filter(document.is_sound, list(document.links.values())[:10]):
        do(draft, **details(" ".join(link.pair), signal=choose(["", *marked])))
    return draft


@pytest.mark.parametrize(
    ("corpus", "schema"), [("timebank-1.1", "timeml_1.1.xsd"), ("aquaint-1.0", "aquaint-timebank.dtd")]
)
def test_real_documents_stay_valid(data, corpus, schema):
    path = data / "schemas" / schema
    validator = etree.DTD(path) if schema.endswith(".dtd") else etree.XMLSchema(file=path)

    def problems(content):
        validator.validate(etree.fromstring(content))
        return {error.message for error in validator.error_log}

    linked = [source for source in find_files([data / "timeml" / corpus]) if b"<TLINK" in source.content]
    for source in linked[::8]:
        draft = edit_throughout(source.read())
        content = written(draft)
        assert content != source.content and problems(content) <= problems(source.content), source.name
        assert others(parse(content)) == others(draft.document)


@pytest.mark.parametrize(
    "name", ["tempeval1.tml", "tieval-from-to.tml", "french-tempeval2.xml", "timebank-1.2.tml"]
)
def test_each_dialect_reads_back(data, name):
    draft = edit_throughout(parse((data / "dialects" / name).read_bytes()))
    read = parse(written(draft))
    assert others(read) == others(draft.document) != others(draft.document.source)
    assert signals(read, read.links) == signals(draft.document, draft.links)
