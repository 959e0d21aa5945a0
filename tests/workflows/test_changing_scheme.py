from dataclasses import replace

import pytest

from annotator.correction.drafts import load_draft
from annotator.correction.editor import Editor
from annotator.editing.edits import Action
from annotator.errors import AccessError
from annotator.formats.scheme_bundles import read_bundle
from annotator.formats.schemes import MOST_GUIDELINE_CHARACTERS, preset
from annotator.timeml import pairs
from annotator.timeml.scheme import PRESETS
from annotator.workflows.changing_scheme import change_scheme, preview_change
from annotator.workflows.guidelines import GuidelinesError, earlier_guidelines, save_guidelines
from annotator.workspace.doubts import DocumentDoubt, count_read, note_doubt
from annotator.workspace.store import Workspace
from tests.support.documents import ask, store, story
from tests.support.team import Team

STARTS_BEFORE = preset("matres").label_named("BEFORE")
IMPORTED = {"story": (("ei1", "ei5"),)}


@pytest.fixture
def workspace(tmp_path, database):
    workspace = Workspace(tmp_path / "workspace", database)
    workspace.change_settings(model="")
    yield workspace
    workspace.close()


def own(toml='extends = "matres"  # with nothing changed\n', guidelines=None, table=None, name="ours"):
    files = []
    if guidelines is not None:
        toml, files = f'guidelines = "g.md"\n{toml}', [("g.md", guidelines.encode())]
    if table is not None:
        toml, files = f'{toml}[pairs]\ntable = "p.tsv"\n', [*files, ("p.tsv", table.encode())]
    return read_bundle([(f"{name}.toml", toml.encode()), *files])


def answer(workspace, number, *requests):
    edits = Editor(workspace).submit(number, [ask(request) for request in requests])
    assert not any(edit.refusal for edit in edits)


def said(change):
    return " ".join(change.lines())


def edit(workspace, text):
    save_guidelines(workspace, text, guidelines(workspace))


def guidelines(workspace):
    return workspace.settings().scheme.guidelines


def table(workspace):
    return workspace.settings().scheme.pairs.table


def import_pairs(workspace, added=IMPORTED):
    workspace.update_scheme(lambda old: replace(old, pairs=replace(old.pairs, table=old.pairs.table | added)))


def test_the_preview_counts_what_happens_to_each_answer_and_stores_nothing(workspace):
    number = store(workspace, story("ei1 BEFORE ei2", "ei1 IBEFORE ei5", "ei4 NONE ei5"))
    answer(workspace, number, "ei2 allen:overlaps ei3", "ei3 CANNOT_TELL ei4", Action.FINISH)
    listed = workspace.listings()
    lines = preview_change(workspace, preset("dense")).lines()
    assert lines == [
        "The scheme changes from “timeml” to “dense”.",
        "There are 4 answers in 1 document, counting the links that came in files.",
        "3 still count as answers: 2 as BEFORE, 1 as VAGUE.",
        "1 cannot be said in the new labels (1 allen:overlaps). It is kept, and still constrains other pairs.",
        "1 is read with a wider meaning (1 BEFORE).",
        "1 lies on a pair that the new scheme does not ask about. It is kept, and constrains as before.",
        "There are no conflicts, before the change or after it.",
        "1 finished document has open pairs in the new scheme.",
        "A document stays finished until someone reopens it.",
        "Nothing is deleted, and changing back restores everything.",
    ]
    assert workspace.settings().scheme.name == "timeml" and workspace.listings() == listed
    assert change_scheme(workspace, preset("dense")).lines() == lines


def test_a_narrower_meaning_brings_a_conflict_and_the_list_shows_it(workspace):
    change_scheme(workspace, preset("dense"))
    number = store(workspace, story("ei1 BEFORE ei2", "ei1 IBEFORE ei3", "ei2 SIMULTANEOUS ei3"))
    words = said(change_scheme(workspace, preset("timeml")))
    assert "1 is read with a narrower meaning (1 BEFORE)" in words
    assert "Conflicts: 0 before the change, and 1 after it" in words
    assert workspace.listing(number).progress.conflicts == 1


def test_where_only_a_parse_would_tell_the_counts_say_so(workspace):
    number = store(workspace, story("ei1 BEFORE ei2"))
    assert "Only parsing the text will tell" in said(preview_change(workspace, preset("matres")))
    answer(workspace, number, "ei1 BEFORE t0", Action.FINISH)
    words = said(change_scheme(workspace, preset("matres")))
    assert "At least 1 lies on a pair" in words and "1 finished document may have open pairs" in words
    assert workspace.listing(number).progress.open is None


def test_going_through_every_preset_and_back_restores_everything(workspace):
    change_scheme(workspace, preset("matres"))
    number = store(workspace, story("ei1 BEFORE ei2"))
    answer(workspace, number, f"ei2 {STARTS_BEFORE} ei3")
    before = Editor(workspace).review(number, wait=True)[0]
    words = " ".join(said(change_scheme(workspace, preset(name))) for name in (*PRESETS, "matres"))
    assert "1 cannot be said in the new labels (1 BEFORE)" in words and STARTS_BEFORE not in words
    assert "In the new scheme, BEFORE has another meaning." in words
    after = Editor(workspace).review(number, wait=True)[0]
    assert (after.graph.links, after.progress) == (before.graph.links, before.progress)
    assert load_draft(workspace, number).revision == 1


def test_listed_pairs_are_counted_for_the_list_even_in_a_removed_document(workspace):
    number = store(workspace, story("ei1 BEFORE ei2", "ei2 BEFORE t0"))
    Editor(workspace).set_removed([number], True)
    assert change_scheme(workspace, preset("dense")).lines() == [
        "The scheme changes from “timeml” to “dense”."
    ]
    progress = workspace.listing(number).progress
    assert (progress.answered, progress.open) == (3, 6)


def test_the_workspace_keeps_its_own_settings_for_dates_and_during(workspace):
    Editor(workspace).change_scheme(dates=False, during_as_inclusion=True)
    number = store(workspace, story("ei1 DURING ei2"))
    assert "1 as IS_INCLUDED" in said(change_scheme(workspace, preset("dense")))
    assert not workspace.settings().scheme.dates
    Editor(workspace).change_scheme(dates=True)
    assert workspace.settings().scheme.name == "dense" and workspace.listing(number).progress.open == 8


def test_values_of_attributes_that_the_new_scheme_lacks_are_counted_and_kept(workspace):
    change_scheme(workspace, own('[attributes.EVENT]\nmood = ["sure", "unsure"]\n'))
    number = store(workspace, story())
    for span, mood in (("ei1", "sure"), ("ei2", "unsure")):
        Editor(workspace).submit(number, [ask(Action.CHANGE_SPAN, span=span, attributes={"@mood": mood})])
    assert "offer 1 value of" in said(preview_change(workspace, own('[attributes.EVENT]\nmood = ["sure"]\n')))
    assert "offer" not in said(preview_change(workspace, own('[attributes.EVENT]\nmood = "text"\n')))
    assert "2 values of own attributes (2 mood)" in said(change_scheme(workspace, preset("timeml")))
    assert load_draft(workspace, number).document.markables["ei2"].attributes["@mood"] == "unsure"


def test_a_document_with_too_many_pairs_is_named(workspace, monkeypatch):
    monkeypatch.setattr(pairs, "MOST_PAIRS", 5)
    store(workspace, story())
    assert "pairs in story.tml, which is too many" in said(change_scheme(workspace, preset("dense")))


def test_a_files_link_counts_once_and_each_persons_answer_counts(workspace):
    team = Team(workspace)
    number = team.give(story("ei1 BEFORE ei2"))
    for name in ("Ana", "Ben"):
        team.annotate(name, number, "ei2 BEFORE ei3")
    words = said(team["Lea"].change_scheme(preset("dense")))
    assert "3 answers in 1 document" in words and "1 finished document has" in words
    assert [listing.progress.open for listing in team["Ana"].assigned()] == [7]


@pytest.mark.parametrize("name", ["Ana", "Jo"])
def test_only_a_lead_may_touch_the_scheme(workspace, name):
    visitor = Team(workspace)[name]
    for attempt in (visitor.change_scheme, visitor.preview_scheme):
        with pytest.raises(AccessError):
            attempt(preset("dense"))
    with pytest.raises(AccessError):
        visitor.save_guidelines("Mine.", "")
    assert not list(workspace.scheme_versions())


def test_the_models_doubts_go_with_the_scheme_but_not_with_its_guidelines(workspace):
    note_doubt(workspace, "linear", DocumentDoubt(store(workspace, story()), 3, 1.0))
    edit(workspace, "Read twice.")
    assert count_read(workspace, "linear") == (1, 1)
    change_scheme(workspace, preset("dense"))
    assert count_read(workspace, "linear") == (0, 1)


@pytest.mark.parametrize("scheme", [preset("matres"), own(guidelines="Theirs.", table="other\tei1\tei2\n")])
def test_the_same_scheme_again_keeps_edited_guidelines_and_imported_pairs(workspace, scheme):
    change_scheme(workspace, scheme)
    edit(workspace, "Edited.")
    import_pairs(workspace)
    settings, versions = workspace.settings(), list(workspace.scheme_versions())
    assert change_scheme(workspace, scheme).lines() == []
    assert (workspace.settings(), list(workspace.scheme_versions())) == (settings, versions)
    assert guidelines(workspace) == "Edited." and table(workspace)["story"] == IMPORTED["story"]


def test_the_default_on_a_new_workspace_stores_nothing(workspace):
    assert change_scheme(workspace, preset("timeml")).lines() == []
    assert not list(workspace.scheme_versions())


def test_edited_guidelines_go_along_to_a_scheme_that_has_none(workspace):
    edit(workspace, "Edited.")
    assert "edited in the app are kept" in said(change_scheme(workspace, preset("dense")))
    assert guidelines(workspace) == "Edited."


def test_a_changed_file_replaces_edited_guidelines_with_a_word_and_the_old_file_brings_them_back(workspace):
    change_scheme(workspace, own(guidelines="First."))
    edit(workspace, "Edited.")
    (line,) = change_scheme(workspace, own(guidelines="Second.")).lines()
    assert "edited in the app are replaced by those in the scheme's file" in line
    assert guidelines(workspace) == "Second."
    assert [earlier.text for earlier in earlier_guidelines(workspace)] == ["Edited.", "First."]
    assert "last had here" in said(change_scheme(workspace, own(guidelines="First.")))
    assert guidelines(workspace) == "Edited."


def test_a_files_guidelines_do_not_follow_to_another_scheme(workspace):
    change_scheme(workspace, own(guidelines="First."))
    assert "The guidelines are put aside" in said(change_scheme(workspace, preset("dense")))
    assert guidelines(workspace) == ""


def test_guidelines_that_were_cleared_in_the_app_stay_cleared(workspace):
    change_scheme(workspace, own(guidelines="First."))
    edit(workspace, " \n")
    assert change_scheme(workspace, own(guidelines="First.")).lines() == [] and guidelines(workspace) == ""


def test_imported_pairs_follow_the_same_rules_and_wait_while_the_rules_differ(workspace):
    change_scheme(workspace, preset("matres"))
    import_pairs(workspace)
    assert "for 1 story stay with the scheme" in said(change_scheme(workspace, own()))
    assert table(workspace) == IMPORTED
    assert "put aside until the scheme is “ours” again" in said(change_scheme(workspace, preset("dense")))
    assert table(workspace) == {}
    change_scheme(workspace, own())
    assert table(workspace) == IMPORTED


def test_a_changed_table_drops_its_own_rows_but_no_imported_ones(workspace):
    change_scheme(workspace, own(table="gone\tei1\tei2\n"))
    import_pairs(workspace)
    change_scheme(workspace, own(table="story\tei2\tei3\n"))
    assert table(workspace) == {"story": (("ei2", "ei3"), ("ei1", "ei5"))}


def test_guidelines_are_not_saved_over_someone_elses_or_beyond_the_limit(workspace):
    save_guidelines(workspace, "Theirs, with \0 and “quotes”.", "")
    with pytest.raises(GuidelinesError, match="someone else"):
        save_guidelines(workspace, "Mine.", "")
    with pytest.raises(GuidelinesError, match="200,001 characters"):
        edit(workspace, "x" * (MOST_GUIDELINE_CHARACTERS + 1))
    assert guidelines(workspace) == "Theirs, with \0 and “quotes”."
