from playwright.sync_api import expect

import annotator
from annotator.nlp.encoder import is_installed
from annotator.resources import SAMPLE_CORPUS
from annotator.timeml.links import Link, Origin
from annotator.workflows.marker_prediction import load_chooser


def test_a_sentence_gets_its_markers_and_evidence_and_stays_text(app, page):
    page.goto(app.url)
    page.get_by_role("link", name="Try a sentence").click()
    box = page.get_by_role("textbox", name="A sentence of two clauses")
    box.fill("Prices have doubled __ the <b>war</b> ![x](http://127.0.0.1:1/x) began.")
    box.press("Enter")
    expect(page.locator("h4")).to_contain_text("Prices have doubled since the <b>war</b> ![x]")
    charts = page.get_by_test_id("stVegaLiteChart")
    expect(charts).to_have_count(2)
    for marker in ("after", "as", "before", "once", "since", "until", "when", "while"):
        expect(charts.first).to_contain_text(marker)
    expect(charts.last).to_contain_text("main: present perfect")
    expect(page.get_by_text("stand in for the paper's BLLIP corpus")).to_be_visible()
    box.fill("There is no gap here.")
    box.press("Enter")
    expect(page.get_by_text("needs exactly one gap")).to_be_visible()


def test_each_sentence_is_read_with_its_own_clauses_and_charted_in_its_own_order(app, page):
    page.goto(app.url)
    page.get_by_role("link", name="Try a sentence").click()
    box = page.get_by_role("textbox", name="A sentence of two clauses")
    labels = page.get_by_test_id("stVegaLiteChart").first.locator(".role-axis-label text")
    for sentence, main in (
        ("Prices have doubled ____ the war began.", "double"),
        ("____ the bell rang, the children ran outside.", "run"),
        ("____ the phone rang, I was cooking dinner.", "cook"),
    ):
        box.fill(sentence)
        box.press("Enter")
        expect(page.get_by_text("Read as time")).to_contain_text(f"the main clause's {main} ")
        (choice,) = load_chooser("markers").choose([sentence])
        ranked = sorted(choice.probabilities, key=choice.probabilities.get, reverse=True)
        expect(labels).to_have_text(ranked)
        heights = [label.bounding_box()["y"] for label in labels.all()]
        assert heights == sorted(heights)


def test_the_encoder_says_what_it_needs_before_anything_is_fetched(new_app, screen, tmp_path):
    empty_cache = {"HF_HUB_CACHE": str(tmp_path / "hub"), "TLINKER_ENCODER": ""}
    with new_app(environment=empty_cache) as app:
        screen.open(app, app.add((SAMPLE_CORPUS / "timebank" / "ferry-strike.tml").read_bytes()))
        screen.page.get_by_label("Model", exact=True).select_option("encoder")
        expect(screen.page.locator("#dialog")).to_contain_text("500 MB" if is_installed() else "pip install")
        screen.page.keyboard.press("Escape")
        expect(screen.page.get_by_label("Model", exact=True)).to_have_value("compact")
        assert app.workspace.settings().model == "compact"
    assert not (tmp_path / "hub").exists()


def test_a_proposal_that_an_answer_rules_out_is_withdrawn_and_enter_goes_on(app, screen, tmp_path):
    offers = [Link("ei1", "AFTER", other, Origin.PROPOSED) for other in ("ei2", "ei3", "ei9")]
    story = annotator.read(SAMPLE_CORPUS / "timebank" / "ferry-strike.tml")
    annotator.write(story, tmp_path / "a.tml", add=[Link("ei2", "BEFORE", "ei3"), *offers])
    number = app.add((tmp_path / "a.tml").read_bytes())
    app.workspace.change_settings(model="")
    screen.open(app, number).press("3")
    expect(screen.card).to_contain_text("Proposal withdrawn")
    screen.press("Enter")
    assert screen.question() == ("ei1", "AFTER", "ei9")
    assert app.answers(number) == [("ei1", "INCLUDES", "ei2")]
