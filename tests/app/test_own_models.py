"""Models and kinds of model that another package adds, in the real app."""

import shutil

import pytest
from playwright.sync_api import expect

from annotator.rounds.overview import selectable_models
from tests.support.lab_model import installed_lab  # noqa: F401
from tests.support.rounds import links, report, write_corpus
from tests.support.toys import install_toys


def test_a_toy_model_proposes_stays_selectable_and_is_retrained(new_app, page, screen, tmp_path, monkeypatch):
    toy = install_toys(tmp_path, monkeypatch)
    command = [
        "annotator",
        "app",
        "--no-browser",
        "--port",
        "{port}",
        "--workspace",
        str(tmp_path / "workspace"),
    ]
    with new_app(command=[*command, "--model", str(toy)]) as app:
        number = app.add(report(99).content)
        assert screen.open(app, number).question() == ("ei1", "BEFORE", "ei2")
        expect(screen.card).to_contain_text("It is told first")
        page.locator("#model").select_option("linear")
        expect(screen.card).to_contain_text("The text says “on Friday”")

    with new_app() as app:
        screen.open(app, number)
        expect(page.locator("#model")).to_have_value("linear")
        page.locator("#model").select_option(label="Model: toy")
        expect(screen.card).to_contain_text("It is told first")

        page.goto(f"{app.url}/rounds")
        page.get_by_role("button", name="Options").click()
        page.get_by_role("combobox").click()
        page.get_by_role("option", name="toy").click()
        paths = page.get_by_label("Corrected TimeML to learn from too")
        paths.fill(str(write_corpus(tmp_path / "corpus", range(30), links("ei1 INCLUDES ei2"))))
        paths.press("Control+Enter")
        page.get_by_role("button", name="Retrain", exact=True).click()
        expect(page.get_by_text("starting from toy")).to_be_visible()

        shutil.rmtree(toy)
        assert str(toy) not in selectable_models(app.workspace)
        assert screen.open(app, number).question() == ("ei2", "IS_INCLUDED", "ei1")
        expect(page.locator("#model")).to_have_value("round-1")


@pytest.mark.usefixtures("installed_lab")
def test_a_model_that_a_package_registers_is_chosen_by_name(new_app, page, screen):
    with new_app() as app:
        app.workspace.change_settings(model="")
        screen.open(app, app.add(report(99).content))
        page.locator("#model").select_option(label="Model: lab-broken")
        expect(page.get_by_text("cannot be loaded from no_such_module")).to_be_visible()
        page.locator("#model").select_option(label="Model: lab-class")
        expect(screen.card).to_contain_text(
            "lab-class gives this label the highest probability", ignore_case=True
        )
        assert screen.press("Enter") == ("ei1", "INCLUDES", "ei2")
        (link,) = app.draft(1).links.values()
        assert (link.model, link.confidence, app.workspace.settings().model) == (
            "lab-class",
            0.75,
            "lab-class",
        )


def test_the_app_does_not_start_with_a_model_that_cannot_be_loaded(run, tmp_path):
    refusals = {
        tmp_path / "gone": "no model or folder",
        tmp_path: "not a model folder",
        "round-3": "no round 3",
    }
    for model, message in refusals.items():
        result = run("app", "--workspace", tmp_path / "workspace", "--model", model)
        assert result.code == 2 and message in result.err
