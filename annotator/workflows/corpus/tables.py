"""A corpus's statistics as tables, for the screen, the terminal and the data statement."""

from collections.abc import Iterator, Mapping

from annotator.corpus.counting import Statistics, Tally
from annotator.timeml.links import Origin
from annotator.timeml.wording import count
from annotator.workflows.results import Cell, Plot, Table, percentage

LINK_ORIGINS: Mapping[str, str] = {
    Origin.FILE: "came in the file",
    Origin.PERSON: "chosen by a person",
    Origin.ACCEPTED: "proposed, and accepted",
    Origin.BULK: "proposed, and accepted in bulk",
    Origin.PROPOSED: "proposed, and not reviewed",
    Origin.INFERRED: "inferred",
}
SPAN_ORIGINS: Mapping[str, str] = {
    **LINK_ORIGINS,
    Origin.PERSON: "made or changed by a person",
    Origin.BULK: "proposed, and confirmed in bulk or by finishing",
}
_SIZES = {
    "documents": "Documents",
    "finished": "Finished documents",
    "sentences": "Sentences",
    "words": "Words",
    "events": "Events",
    "event_instances": "Event instances",
    "off_timeline": "Event instances off the timeline",
    "times": "Times",
    "signals": "Signals",
    "links": "Links",
    "conflicts": "Conflicts",
    "documents_with_conflicts": "Documents with a conflict",
}
_OTHER_ANSWERS = {"NO_RELATION": "no relation", "CANNOT_TELL": "cannot tell"}


def statistics_tables(statistics: Statistics, *, dates: bool) -> list[Table]:
    """Return the tables that have anything in them. `dates` says whether the values of dates constrained the graphs."""
    return [table for table in _tables(statistics, dates) if table.rows]


def _tables(statistics: Statistics, dates: bool) -> Iterator[Table]:
    def shares(
        tally: Tally, title: str, what: str, unit: str, note: str = "", names: Mapping[str, str] = {}
    ) -> Table:
        counts = statistics.tally(tally)
        total = sum(counts.values())
        rows = [
            (names.get(name, name), number, percentage(number / total)) for name, number in counts.items()
        ]
        return Table(tally, title, (what, unit, "%"), rows, note, Plot([unit], unit))

    yield _size_table(statistics, dates)
    yield shares(Tally.RELATIONS, "Relations", "Relation", "Links", "Each link is counted as it is written.")
    yield shares(Tally.DISTANCES, "Links by distance", "Ends", "Links")
    yield shares(Tally.LINK_ORIGINS, "Where the links come from", "Origin", "Links", names=LINK_ORIGINS)
    yield shares(Tally.SPAN_ORIGINS, "Where the spans come from", "Origin", "Spans", names=SPAN_ORIGINS)
    settled = (
        "A pair of events or times on the timeline is settled if one of the scheme's relations follows for it from "
        f"the asserted links{' and the dates' * dates}. The mean over the documents is "
        f"{percentage(statistics.mean_settled)}%. Of more than 200 mentions, a sample of 200 is measured."
    )
    yield shares(Tally.SETTLED, "How much of each graph is settled", "Pairs settled", "Documents", settled)
    unlisted = statistics.size("unlisted_documents")
    coverage = f"The pairs of {count(unlisted, 'document')} could not be listed." if unlisted else ""
    yield shares(Tally.PAIRS, "The scheme's pairs", "State", "Pairs", coverage)
    yield shares(Tally.EVENT_CLASSES, "Events by class", "Class", "Events")
    yield shares(Tally.TIME_TYPES, "Times by type", "Type", "Times")
    yield shares(Tally.OTHER_LINKS, "SLINKs and ALINKs", "Relation", "Links")
    yield shares(Tally.OTHER_ANSWERS, "Answers that are no link", "Answer", "Pairs", names=_OTHER_ANSWERS)


def _size_table(statistics: Statistics, dates: bool) -> Table:
    dull = {"event_instances": statistics.size("events"), "off_timeline": 0}
    rows = [(title, n) for name, title in _SIZES.items() if (n := statistics.size(name)) != dull.get(name)]
    cut = statistics.size("documents_with_more_conflicts")
    note = (
        "A word is a run of characters between spaces that has a letter or a digit. Times include the documents' "
        f"dates. Conflicts share no link, and {'take' if dates else 'do not take'} the values of dates into account."
    )
    more = f" There are more than were counted in {count(cut, 'document')}." if cut else ""
    return Table("size", "Size", ("What", "Number"), rows, note + more)


def labels_by_person(statistics: Mapping[str, Statistics]) -> Table:
    """Compare people's use of the relations. `statistics` has each person's work under their name."""
    tallies = [own.tally(Tally.RELATIONS) for own in statistics.values()]
    totals = [sum(tally.values()) for tally in tallies]
    relations = Statistics.of(dict(own.totals) for own in statistics.values()).tally(Tally.RELATIONS)
    rows: list[list[Cell]] = [
        [
            name,
            *(
                percentage(tally.get(name, 0) / total) if total else None
                for tally, total in zip(tallies, totals, strict=True)
            ),
        ]
        for name in relations
    ]
    columns = [f"{name} ({count(total, 'link')})" for name, total in zip(statistics, totals, strict=True)]
    note = "These are percentages of all the links in the documents that each person has begun."
    return Table(
        "annotators", "Each annotator's labels", ("Relation", *columns), rows, note, Plot(columns, "%")
    )
