"""Score the rules for times on histories, news and case reports, with no option given.

Rules are written against the first part of each corpus. Only totals are read from the second, with `--unseen`.
"""

import argparse
from collections.abc import Iterator, Sequence

from annotator.formats.names import story_name
from annotator.nlp.tokens import Sentence
from annotator.scoring.spans import RELAXED, STRICT, SpanTally, score_spans
from annotator.tagging.times import find_times
from annotator.tagging.words import parse_body
from annotator.timeml.dates import day_of
from annotator.timeml.document import Document
from annotator.timeml.markables import Kind
from annotator.timeml.retagging import with_markables
from benchmarks.case_reports import read_case_report
from benchmarks.splits import development
from benchmarks.support import data_folder, documents_in


def corpora(*, unseen: bool) -> Iterator[tuple[str, list[Document]]]:
    """Yield one part of each corpus. A quarter of the histories and half of the case reports are unseen."""
    data = data_folder()
    histories = documents_in(data / "timeml" / "wikiwars")
    yield "WikiWars", [history for at, history in enumerate(histories) if (at % 4 == 1) == unseen]
    news, names = documents_in(data / "timeml" / "tbaq-cleaned"), development()
    yield "News", [story for story in news if (story_name(story.name) in names) == unseen]
    reports = sorted((data / "formats" / "xmi" / "e3c-english").glob("*.x*"))
    yield "Case reports", [read_case_report(path).document for path in reports[unseen::2]]


def tally(gold: Document, sentences: Sequence[Sentence]) -> SpanTally:
    found = find_times(gold.text, sentences, day_of(gold))
    system = with_markables(gold, {f"found {at}": time for at, time in enumerate(found)})
    return score_spans(gold, system)[Kind.TIME]


def row(name: str, documents: int, total: SpanTally) -> str:
    scores = [total.score(measure).f1 for measure in (RELAXED, STRICT, "value")]
    scores.append(total.matches["value"] / total.matches[RELAXED])
    return f"| {name} | {documents} | {total.gold} | {' | '.join(f'{100 * score:.1f}' for score in scores)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--unseen", action="store_true")
    unseen = parser.parse_args().unseen
    print("| Corpus | Documents | Times | Relaxed F1 | Strict F1 | Value F1 | Right values, % of matches |")
    for name, documents in corpora(unseen=unseen):
        total = sum((tally(document, parse_body(document)) for document in documents), SpanTally())
        print(row(name, len(documents), total))


if __name__ == "__main__":
    main()
