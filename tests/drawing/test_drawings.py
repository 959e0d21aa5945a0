import io
from xml.etree import ElementTree

import networkx as nx

from annotator.correction.review import Review
from annotator.drawing.bars import Bars
from annotator.drawing.export import drawing
from annotator.drawing.picture import picture
from annotator.drawing.whole_graph import whole_graph
from annotator.editing.draft import Draft
from annotator.formats.timeml.reader import read_document
from annotator.timeml.filters import Filters
from annotator.workspace.records import Settings
from tests.support.documents import dated, do, parse, story

CLAIMS = "ei1 BEFORE ei2", "ei3 AFTER ei2", "ei1 BEFORE ei3", "ei3 SIMULTANEOUS ei4"


def review_of(content, *answers):
    draft = Draft(parse(content))
    for answer in answers:
        do(draft, answer)
    return Review(draft, Settings())


def edges(review, **filters):
    return sorted(whole_graph(review, Filters(**filters)).edges())


def test_the_whole_graph_hides_what_follows_folds_what_is_simultaneous_and_filters():
    review = review_of(story(*CLAIMS), "ei4 BEFORE ei5")
    assert edges(review) == [("ei1", "ei2"), ("ei2", "ei3"), ("ei3", "ei5")]
    assert whole_graph(review, Filters()).nodes["ei3"]["label"] == "closed ³\n= dried ⁴"
    assert len(edges(review, implied=True, folded=False)) == 5
    assert edges(review, file=False) == [("ei4", "ei5")]
    assert edges(review, first=2, last=3) == [("ei2", "ei3")]
    assert edges(review, events=False) == []


def test_a_conflict_is_never_hidden():
    assert len(edges(review_of(story("ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei3 SIMULTANEOUS ei1")))) == 3


def test_the_timeline_orders_events_by_their_dates_and_says_what_it_cannot_place():
    review = review_of(
        dated(["1998", "1990"], "ei1 IS_INCLUDED t1", "ei2 IS_INCLUDED t2", "ei3 IDENTITY ei2")
    )
    rows = [(list(row.members), row.extent is not None) for row in Bars(review, Filters()).rows]
    placed = [["t2"], ["ei2", "ei3"], ["t1"], ["ei1"], ["t0"]]
    assert rows == [*((each, True) for each in placed), (["ei4"], False), (["ei5"], False)]
    assert all(words in Bars(review, Filters()).svg() for words in (">1998<", "not placed"))


def test_exports_open_and_keep_text_as_text():
    review = review_of(story(*CLAIMS).replace(">opened<", ">&lt;script&gt;<"))
    for panel in ("bars", "whole"):
        assert "<script>" in "".join(
            ElementTree.fromstring(drawing(review, panel, Filters(), "svg")).itertext()
        )
        page = drawing(review, panel, Filters(), "html")
        assert b"<svg" in page and b"<script" not in page and b"var(--" not in page
    graph = nx.read_graphml(
        io.BytesIO(drawing(review, "whole", Filters(implied=True, folded=False), "graphml"))
    )
    assert graph.number_of_edges() == 4 and graph.nodes["ei1"]["label"] == "<script> ¹"
    empty = review_of("<TimeML><TEXT>Nothing.</TEXT></TimeML>")
    assert all(
        drawing(empty, panel, Filters(), "svg").startswith(b"<svg") for panel in ("timeline", "bars", "whole")
    )


def test_the_densest_real_graph_comes_down_to_a_few_hundred_edges(data):
    path = data / "timeml" / "narrativetime" / "a2" / "NYT19980206.0460.tml"
    review = Review(Draft(read_document(path.read_bytes(), path.name)), Settings())
    graph = whole_graph(review, Filters(), tagged=False)
    assert len(review.graph.links) == 16_512 and graph.number_of_edges() < 500


def test_a_pair_with_no_links_is_drawn_among_those_just_passed():
    drawn = picture(review_of(story("ei1 BEFORE ei2")), ("ei4", "ei5"), whole=False, filters=None, chain=())
    assert {node["id"] for node in drawn["nodes"]} == {"ei1", "ei2", "ei4", "ei5"}
