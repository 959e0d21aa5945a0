"""What Jupyter is given for a document, its graph and its timeline, in a real browser."""

import pytest

import annotator
from annotator import Link, Origin
from annotator.drawing import notebook
from annotator.formats.timeml.reader import read_document
from annotator.timeml import marked_text
from tests.support.documents import parse, story

MARKUP = '<img src="x" onerror="throw 1"> & $1 or $2'
AS_XML = MARKUP.replace("&", "&amp;").replace("<", "&lt;").replace('"', "&quot;")


def shown(document, **options):
    graph = annotator.graph(document, **options)
    return [part._repr_html_() for part in (document, graph, graph.timeline())]


def test_all_three_show_a_documents_words_as_text_and_request_nothing(page):
    content = story("ei1 BEFORE ei2").replace("opened", AS_XML).replace("OCCURRENCE", AS_XML)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_content("".join(shown(read_document(content.encode(), f"{MARKUP}.tml"))))
    assert not requests and not page.locator("img, script, link").count()
    assert page.locator("b").all_inner_texts() == [f"{MARKUP}.tml"] * 3
    assert page.locator("span[title]").first.inner_text() == MARKUP
    assert f"class: {MARKUP}" in page.locator("span[title]").first.get_attribute("title")
    graph, timeline = page.locator("svg").all()
    assert "flooded" in graph.text_content() and MARKUP in timeline.text_content()
    assert graph.bounding_box()["height"] > 100 and timeline.bounding_box()["height"] > 100


def test_nested_repeated_and_empty_spans_leave_the_text_whole(page):
    text = 'The <EVENT eid="e1">long <EVENT eid="e2">😀 fall</EVENT></EVENT><TIMEX3 tid="t1"/> ended.'
    instances = '<MAKEINSTANCE eventID="e1" eiid="ei1"/><MAKEINSTANCE eventID="e1" eiid="ei3"/>'
    page.set_content(parse(f"<TimeML><TEXT>{text}</TEXT>{instances}</TimeML>")._repr_html_())
    (ids,) = page.locator("sub").all_inner_texts()
    assert set(ids.split(", ")) == {"ei1", "ei3", "ei4", "t1"}
    assert page.locator("[dir=auto]").text_content() == f"The long 😀 fall{ids} ended."


@pytest.mark.parametrize("scheme", ["timeml", "matres"])
def test_proposals_are_dashed_and_are_placed_only_when_taken_as_true(scheme):
    proposal = Link("ei1", "BEFORE", "ei2", Origin.PROPOSED)
    document = annotator.with_links(parse(story()), [proposal], scheme=scheme)
    _, graph, timeline = shown(document, scheme=scheme)
    assert 'stroke-dasharray="6 5"' in graph and "Left out: 1 proposed link" in timeline
    _, _, trusting = shown(document, scheme=scheme, proposed=True)
    assert "taken as true" in trusting and timeline.count("not placed") - trusting.count("not placed") == 2


def test_what_is_too_long_is_cut_and_says_so(monkeypatch):
    monkeypatch.setattr(marked_text, "MOST_CHARACTERS", 12)
    monkeypatch.setattr(notebook, "MOST_NODES", 2)
    monkeypatch.setattr(notebook, "MOST_ROWS", 2)
    text, graph, timeline = shown(parse(story("ei1 BEFORE ei2", "ei2 BEFORE ei5")))
    assert (
        "characters are not shown" in text
        and "Only the first 2" in graph
        and "2 mentions nearest" in timeline
    )
    assert "reopened" not in text + graph + timeline


def test_an_empty_document_is_shown_too():
    text, graph, timeline = shown(parse("<TimeML><TEXT></TEXT></TimeML>"))
    assert "No date" in text and "no links to draw" in graph and "<svg" in timeline
