import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from annotator.algebra.closure import Closure
from annotator.algebra.relations import BEFORE, Constraint
from annotator.drawing.layout import lay_out


def laid_out(nodes, edges, earlier):
    graph = nx.MultiDiGraph()
    graph.add_nodes_from((node, {"label": node}) for node in nodes)
    graph.add_edges_from(edges)
    order = Closure(Constraint(source, BEFORE, target) for source, target in earlier)
    lay_out(graph, order, {node: at for at, node in enumerate(nodes)})
    return graph


@given(st.permutations("abcdefghij"), st.sets(st.tuples(*[st.sampled_from("abcdefghij")] * 2), max_size=15))
def test_what_is_before_stands_to_the_left_whatever_the_order_in_the_text(nodes, pairs):
    earlier = sorted((first, second) for first, second in pairs if first < second)
    graph = laid_out(nodes, earlier, earlier)
    for source, target in earlier:
        assert graph.nodes[source]["x"] < graph.nodes[target]["x"]
    assert len({(data["x"], data["y"]) for _, data in graph.nodes(data=True)}) == len(nodes)


def test_two_edges_of_one_pair_take_different_paths():
    for second, sign in ((("a", "b"), 1), (("b", "a"), -1)):
        one, other = (bend for *_, bend in laid_out("ab", [("a", "b"), second], []).edges(data="bend"))
        assert abs(one - sign * other) > 0.3


def test_an_edge_bends_around_a_node_in_its_way():
    graph = laid_out("abc", [("a", "b"), ("a", "c")], [])
    assert len({x for _, x in graph.nodes(data="x")}) == 1
    assert graph.edges["a", "b", 0]["bend"] == 0
    assert abs(graph.edges["a", "c", 0]["bend"]) > 0.4


def test_three_nodes_that_are_all_joined_make_a_triangle():
    graph = laid_out("abc", [("a", "b"), ("b", "c"), ("c", "a")], [])
    assert len({x for _, x in graph.nodes(data="x")}) == 2
