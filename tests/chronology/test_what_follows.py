"""Whatever either view of the timeline shows must hold in every world that fits the links on view."""

import json
import re
from datetime import date
from itertools import combinations, pairwise, permutations
from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.algebra import relations as allen
from annotator.algebra.points import is_consistent
from annotator.algebra.relations import Constraint, members, relation_between
from annotator.chronology.building import Chronology
from annotator.chronology.choice import ReportFormat
from annotator.chronology.evidence import Evidence
from annotator.chronology.reports import Report
from annotator.correction.review import Review
from annotator.drawing.bars import Bars
from annotator.editing.draft import Draft
from annotator.timeml.dates import calendar_facts
from annotator.timeml.filters import Filters
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import MEANINGS, REL_TYPES
from annotator.timeml.links import Link, Origin
from annotator.timeml.scheme import Scheme
from annotator.workspace.records import Settings
from tests.support.documents import dated, parse


def days(year, month, day, length=1):
    first = date(year, month, day).toordinal()
    return first, first + length


# Each time has its value, its true place in days, and the date that a heading would name for it.
WRITING = days(2024, 5, 2)[0] + 0.5, days(2024, 5, 2)[0] + 0.75
TIMES = {
    "t1": ("2024", days(2024, 1, 1, 366)),
    "t2": ("2024-03", days(2024, 3, 1, 31)),
    "t3": ("2024-03-11", days(2024, 3, 11)),
    "t4": ("2024-03-12", days(2024, 3, 12)),
    "t5": ("2024-03-11TEV", (days(2024, 3, 11)[0] + 0.75, days(2024, 3, 11)[0] + 0.875)),
    "t6": ("2024-03-11TNI", (days(2024, 3, 11)[0] + 0.875, days(2024, 3, 12)[0] + 0.25)),
    "t7": ('1945" mod="START', days(1945, 1, 1, 100)),
    "t8": ("2024-W11", days(2024, 3, 11, 7)),
}
NAMED = {
    **{"2024": TIMES["t1"][1], "March 2024": TIMES["t2"][1], "1945": days(1945, 1, 1, 365)},
    **{"11 March 2024": TIMES["t3"][1], "12 March 2024": TIMES["t4"][1], "2 May 2024": days(2024, 5, 2)},
    **{"the night of 11 March 2024": TIMES["t6"][1], "the week of 11 March 2024": TIMES["t8"][1]},
    "the time of writing": WRITING,
}
EVENTS = [f"ei{number}" for number in range(1, 6)]
EDGES = sorted({edge for place in (*NAMED.values(), *(own for _, own in TIMES.values())) for edge in place})
MOMENTS = sorted(edge + shift for edge in EDGES for shift in (-0.05, 0, 0.03, 0.06))
DOCUMENT = parse(dated([value for value, _ in TIMES.values()]))
PAIRS = [*combinations(EVENTS, 2), *((event, time) for event in EVENTS for time in ("t0", *TIMES))]
READINGS = {
    r"Before (.+)": lambda own, x: own[1] <= x[0],
    r"After (.+)": lambda own, x: own[0] >= x[1],
    r"[IO]n or before (.+)": lambda own, x: own[1] <= x[1],
    r"[IO]n or after (.+)": lambda own, x: own[0] >= x[0],
    r"Between (?:the start of )?(.+) and (?:the end of )?(.+)": lambda own, x, y: (
        x[0] <= own[0] < own[1] <= y[1]
    ),
    r"From (.+) to (.+)": lambda own, x, y: x[0] <= own[0] < x[1] and y[0] < own[1] <= y[1],
    r"From (.+)": lambda own, x: x[0] <= own[0] < x[1],
    r"Until (.+)": lambda own, x: x[0] < own[1] <= x[1],
    r"Under way (?:at|in|on) (.+)": lambda own, x: own[0] < x[1] and x[0] < own[1],
    r"(?:Some time [io]n )?(?:\w+day )?(.+)": lambda own, x: x[0] <= own[0] < own[1] <= x[1],
}


@st.composite
def worlds(draw):
    """Draw the true places of the events, and some true links, of which a few are only proposed."""
    world = {"t0": WRITING, **{time: place for time, (_, place) in TIMES.items()}}
    for event in EVENTS:
        first = draw(st.integers(0, len(MOMENTS) - 2))
        length = draw(st.sampled_from([1, 1, 1, 2, 4, 9, 30]))
        world[event] = MOMENTS[first], MOMENTS[min(first + length, len(MOMENTS) - 1)]
    links = []
    for source, target in draw(st.lists(st.sampled_from(PAIRS), min_size=4, max_size=30, unique=True)):
        relation = relation_between(world[source], world[target])
        true = [
            label for label, meaning in REL_TYPES.items() if meaning & relation and meaning != allen.ANYTHING
        ]
        origin = draw(st.sampled_from([Origin.PERSON, Origin.PERSON, Origin.PROPOSED]))
        links.append(Link(source, draw(st.sampled_from([true[0], *true])), target, origin))
    return world, links


def chronology_of(links, proposed=True):
    graph = TemporalGraph(DOCUMENT, Scheme(dates=True), {str(at): link for at, link in enumerate(links)})
    return Chronology(Evidence(graph, [link for link in links if proposed and not link.asserted]))


def follows(links, claim):
    """A claim follows if each relation that it rules out would make a contradiction. This uses no closure."""
    known = [
        *calendar_facts(DOCUMENT),
        *(Constraint(a.source, MEANINGS[a.relation], a.target) for a in links),
    ]
    ruled_out = members(allen.ANYTHING & ~claim.relation)
    return not any(
        is_consistent([*known, Constraint(claim.source, base, claim.target)]) for base in ruled_out
    )


def is_true(heading, place):
    """Read a heading's words as a person would."""
    if heading in ("No date is known", "Not placed"):
        return True
    pattern = next(pattern for pattern in READINGS if re.fullmatch(pattern, heading))
    names = [name.replace("The ", "the ") for name in re.fullmatch(pattern, heading).groups()]
    if names[0] not in NAMED:
        own = names[0].split()
        names[0] = " ".join([*own, *names[1].split()[len(own) :]])
    return READINGS[pattern](place, *(NAMED[name] for name in names))


@settings(max_examples=400)
@given(worlds())
def test_every_heading_and_order_that_a_reader_is_given_is_true(drawn):
    world, links = drawn
    rows = json.loads(Report(chronology_of(links), {}).write(ReportFormat.JSON))["events"]
    assert sorted(mention for row in rows for mention in row["mentions"]) == EVENTS
    places = [world[row["mentions"][0]] for row in rows]
    for row, place in zip(rows, places, strict=True):
        assert is_true(row["heading"], place)
        assert all(world[mention] == place for mention in row["mentions"])
        assert not row["begins_after"] or world[row["begins_after"]][0] < place[0]
        assert not row["begins_before"] or world[row["begins_before"]][0] > place[0]
    for (upper, first), (lower, second) in combinations(zip(rows, places, strict=True), 2):
        if upper["heading"] != lower["heading"]:
            assert first[0] < second[0] or not (upper["on_line"] and lower["on_line"])
        elif upper["step"] and upper["sequence"] == lower["sequence"]:
            assert first[0] < second[0] or upper["step"] == lower["step"]


@settings(max_examples=60)
@given(worlds(), st.booleans())
def test_every_claim_follows_from_the_links_on_view_and_only_the_unsure_look_proposed(drawn, proposed):
    _, links = drawn
    asserted = [link for link in links if link.asserted]
    chronology = chronology_of(links, proposed)
    for entry in chronology.entries.values():
        assert all(follows(links if proposed else asserted, claim) for claim in entry.claims)
        assert entry.proposed != all(follows(asserted, claim) for claim in entry.claims)
    dates = [group.heading.date.stretch[0] for group in chronology.dated if group.heading.date]
    assert all(first <= second for first, second in pairwise(dates))


@settings(max_examples=150)
@given(worlds())
def test_bars_that_are_apart_are_in_that_order_and_solid_ones_that_overlap_do(drawn):
    world, links = drawn
    draft = Draft(DOCUMENT)
    draft.links = {str(at): link for at, link in enumerate(links)}
    svg = ElementTree.fromstring(Bars(Review(draft, Settings(model="")), Filters(folded=False)).svg())
    bars = {}
    for row in svg.iterfind(".//*[@data-mention]"):
        if parts := {bar.get("data-part"): bar for bar in row.iterfind("*[@data-part]")}:
            edges = {part: (float(bar.get("x")), float(bar.get("width"))) for part, bar in parts.items()}
            bars[row.get("data-mention")] = {part: (x, x + width) for part, (x, width) in edges.items()}
    assert {end for link in links if link.asserted for end in link.pair} <= bars.keys()
    for (a, first), (b, second) in permutations(bars.items(), 2):
        reach = [bar.get("open") or bar["certain"] for bar in (first, second)]
        if reach[0][1] <= reach[1][0] + 0.2:
            assert world[a][1] <= world[b][0]
        if "certain" in first and "certain" in second and first["certain"][1] > second["certain"][0] + 0.2:
            assert world[a][1] >= world[b][0]
