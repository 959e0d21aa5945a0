"""Choosing a scheme on the first screen, and the screen on which a lead changes it and its guidelines."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from annotator.formats.scheme_bundles import read_bundle
from annotator.formats.schemes import preset
from annotator.workflows.changing_scheme import change_scheme
from annotator.workflows.guidelines import save_guidelines
from tests.support.browser import Screen, double_click
from tests.support.documents import story
from tests.support.team import Team

OURS = {
    "ours.toml": b'extends = "dense"\nguidelines = "rules.md"\n[pairs]\ntable = "pairs.tsv"\n'
    b'[attributes.EVENT]\ncertainty = ["certain", "hedged"]\n',
    "rules.md": b"# Read twice\r\n",
    "pairs.tsv": b"story\tei1\tei2\nstory\tei2\tei3\n",
}


@pytest.fixture
def project(new_app):
    """A server of its own, because a scheme belongs to the whole workspace."""
    app = new_app()
    app.workspace.change_settings(model="")
    with app:
        yield app


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def words(page, text):
    return page.get_by_text(text, exact=True)


def upload(page, label, files):
    field = page.locator("[data-testid=stFileUploader]", has_text=label).locator("input[type=file]")
    field.set_input_files([{"name": name, "mimeType": "text/plain", "buffer": files[name]} for name in files])


def scheme_of(app):
    return app.workspace.settings().scheme


def editor_of(page, app):
    page.goto(f"{app.url}/?scheme=guidelines")
    expect(button(page, "Save")).to_be_visible()
    return page.get_by_role("textbox", name="Guidelines, in Markdown")


def test_a_preset_is_chosen_on_the_first_screen_and_the_contradiction_is_still_there(project, page, screen):
    page.goto(project.url)
    button(page, "Scheme: timeml").click()
    expect(page.get_by_text(preset("dense").description)).to_be_visible()
    words(page, "dense").click()
    expect(button(page, "Scheme: dense")).to_be_visible()
    page.keyboard.press("Escape")
    button(page, "Find a contradiction").click()
    expect(screen.ready().card).to_contain_text("In a conflict")
    screen.press("Delete")
    expect(page.locator("#conflict-count")).to_have_text("No conflicts")
    counted = page.locator("#progress span").inner_text()
    page.get_by_role("button", name="Documents").click()
    expect(page.locator(".st-key-rows")).to_contain_text(counted)
    assert counted.endswith("pairs")


def test_a_projects_own_scheme_is_uploaded_shown_and_downloaded(project, page):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(project.url)
    button(page, "Scheme: timeml").click()
    words(page, "Your project's own").click()
    upload(page, "The TOML file", {"ours.toml": OURS["ours.toml"]})
    expect(page.get_by_role("alert")).to_contain_text("line 2: “rules.md” cannot be read")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    upload(page, "The TOML file", {name: OURS[name] for name in ("rules.md", "pairs.tsv")})
    expect(button(page, "Use “ours”")).to_be_in_viewport(ratio=1)
    button(page, "Use “ours”").click()
    expect(button(page, "Scheme: ours")).to_be_visible()
    button(page, "See its labels and guidelines").click()
    for shown in ("IS_INCLUDED", "A table lists 2 pairs in 1 document", "certain, hedged"):
        expect(page.get_by_text(shown)).to_be_visible()
    files = []
    for title in ("TOML", "guidelines", "table of pairs"):
        with page.expect_download() as download:
            button(page, f"Download the {title}").click()
        files.append((download.value.suggested_filename, Path(download.value.path()).read_bytes()))
    assert read_bundle(files) == scheme_of(project) == read_bundle(list(OURS.items()))


def test_the_first_screen_says_why_a_sample_is_off_and_changes_no_scheme_under_work(project, page):
    loose = b'labels = ["BEFORE", "AFTER"]\n[relations.BEFORE]\nmeans = ["b", "m", "o", "fi", "di", "s", "eq", "si"]\n'
    loose += b'[relations.AFTER]\nmeans = ["bi", "mi", "oi", "f", "d", "s", "eq", "si"]\n'
    change_scheme(project.workspace, read_bundle([("loose.toml", loose)]))
    page.goto(project.url)
    expect(button(page, "Find a contradiction")).to_be_disabled()
    expect(page.get_by_text("under which its links all agree")).to_be_visible()
    button(page, "Scheme: loose").click()
    project.add(story().encode())
    words(page, "dense").click()
    expect(page.get_by_text("from “loose” to “dense”")).to_be_visible()
    assert scheme_of(project).name == "loose"


def test_a_change_is_previewed_and_reaches_an_open_tab_and_the_list(project, page, context):
    number = project.add(story("ei1 BEFORE ei2").encode(), "story.tml")
    other = Screen(context.new_page()).open(project, number)
    page.goto(project.url)
    button(page, "Scheme").click()
    words(page, "Change the scheme").click()
    words(page, "dense").click()
    expect(page.get_by_text("1 still counts as an answer: 1 as BEFORE.")).to_be_visible()
    assert scheme_of(project).name == "timeml"

    change_scheme(project.workspace, preset("thyme"))
    button(page, "Change to “dense”").click()
    expect(page.get_by_text("someone else has just changed the scheme")).to_be_visible()
    assert scheme_of(project).name == "thyme"
    words(page, "dense").click()
    expect(page.get_by_text("from “thyme” to “dense”")).to_be_visible()
    double_click(button(page, "Change to “dense”"))
    expect(page.get_by_text("The scheme is now “dense”.")).to_be_visible()
    button(page, "← Documents").click()
    expect(page.locator(".st-key-rows")).to_contain_text("1 of 9 pairs")

    other.page.bring_to_front()
    other.speed_up_clock()
    expect(other.page.locator("#progress")).to_contain_text("1 of 9 pairs")
    expect(other.card).to_contain_text("Open pair")
    other.press("6")
    assert [relation for _, relation, _ in project.answers(number)] == ["VAGUE"]


def test_guidelines_are_previewed_as_text_saved_and_limited(project, page):
    field, preview = editor_of(page, project), page.locator(".st-key-guidelines-preview")
    text = "# Rules\n\n<b>bold</b> ![picture](picture.png) [more](more.html)"
    field.fill(text)
    button(page, "Save").click()
    expect(page.get_by_text(f"Saved. {len(text)} of")).to_be_visible()
    assert scheme_of(project).guidelines == text
    expect(preview.locator("h1")).to_have_text("Rules")
    expect(preview).to_contain_text("<b>bold</b>")
    expect(preview.locator("img, b")).to_have_count(0)
    expect(preview.get_by_role("link", name="more")).to_have_attribute("target", "_blank")

    field.fill(long := "word " * 40_001)
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("They have 200,005 characters")
    assert field.input_value() == long and scheme_of(project).guidelines == text
    button(page, "Discard my changes").click()
    button(page, "Yes, discard them").click()
    expect(field).to_have_value(text)
    expect(button(page, "Yes, discard them")).to_be_hidden()
    field.fill(" ")
    button(page, "Save").click()
    expect(words(page, "0 of 200,000 characters")).to_be_visible()
    assert not scheme_of(project).guidelines


def test_unsaved_guidelines_outlast_going_back_a_reload_and_a_restart(project, page):
    project.add(story().encode())
    warnings = []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    page.goto(project.url)
    button(page, "Scheme").click()
    words(page, "Guidelines").click()
    field = page.get_by_role("textbox", name="Guidelines, in Markdown")
    field.press_sequentially("Half a rule")
    page.go_back()
    button(page, "← Documents").click()
    button(page, "Back to the guidelines").click()
    expect(field).to_have_value("Half a rule")
    expect(page.get_by_text("Not saved yet.")).to_be_visible()
    page.reload()
    expect(field).to_have_value("Half a rule")
    assert warnings == ["beforeunload"] and not scheme_of(project).guidelines

    field.fill("A whole rule")
    field.blur()
    expect(page.get_by_text("12 of 200,000")).to_be_visible()
    project.kill()
    expect(button(page, "Save")).to_be_disabled()
    project.start()
    expect(page.get_by_text("Not saved yet. 12 of")).to_be_visible()
    button(page, "Save").click()
    expect(page.get_by_text("Saved. 12 of")).to_be_visible()
    assert scheme_of(project).guidelines == "A whole rule"


def test_nobodys_text_is_lost_when_two_leads_write_at_once(project, page):
    field = editor_of(page, project)
    field.fill("Mine.")
    save_guidelines(project.workspace, "Theirs.", "")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Someone else changed the guidelines")
    expect(page.get_by_text("+Theirs.")).to_be_visible()
    assert (field.input_value(), scheme_of(project).guidelines) == ("Mine.", "Theirs.")
    page.keyboard.press("Shift")
    button(page, "Save mine instead").click()
    expect(page.get_by_text("Saved. 5 of")).to_be_visible()
    assert scheme_of(project).guidelines == "Mine."
    words(page, "Earlier versions").click()
    button(page, "Put it in the editor").click()
    expect(field).to_have_value("Theirs.")
    button(page, "Save").click()
    expect(page.get_by_text("Saved. 7 of")).to_be_visible()
    assert scheme_of(project).guidelines == "Theirs."


def test_an_annotator_has_no_scheme_screen_and_gets_the_pairs_without_proposals(project, page, screen):
    team = Team(project.workspace)
    team["Lea"].change_scheme(preset("matres"))
    team.give(story(), proposals=False)
    team.sign_in(page, project, "Ana")
    expect(page.get_by_role("heading", name="My documents")).to_be_visible()
    page.goto(f"{project.url}/?scheme=change")
    expect(button(page, "Start the next")).to_be_visible()
    expect(page.get_by_text("Change the scheme")).to_have_count(0)
    button(page, "Start the next").click()
    expect(screen.card).to_contain_text("Open pair", timeout=60_000)
    screen.ready().press("1")
    page.get_by_role("button", name="Documents").click()
    expect(page.locator(".st-key-rows")).to_contain_text("1 of 4 pairs")


def test_too_many_pairs_are_explained_on_the_screen(project, screen):
    change_scheme(project.workspace, read_bundle([("all.toml", b'[pairs]\nsentences = "all"\n')]))
    events = " ".join(f'It <EVENT eid="e{n}" class="OCCURRENCE">rained</EVENT>.' for n in range(320))
    screen.open(project, project.add(f"<TimeML><TEXT>{events}</TEXT></TimeML>".encode()))
    expect(screen.card).to_contain_text("the scheme lists more than 50,000 pairs in it. Split it")
