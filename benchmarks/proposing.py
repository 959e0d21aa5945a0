"""How long `linear` takes to propose for a document, beside spaCy's parse of the same text."""

import os

os.environ.setdefault("OMP_NUM_THREADS", "1")

import spacy

from annotator.nlp.install import locate_pipeline
from annotator.proposals.registry import load_estimator
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workflows.annotating import propose_links
from benchmarks.support import data_folder, documents_in, seconds

EVERY = 4


def main() -> None:
    documents = documents_in(data_folder() / "timeml" / "tbaq-cleaned")[::EVERY]
    estimator = load_estimator("linear")
    parsers = {
        "default pipeline": spacy.load(locate_pipeline()),
        "without NER": spacy.load(locate_pipeline(), exclude=["ner"]),
    }
    jobs = {
        "proposing": lambda document: propose_links(TemporalGraph(document, LINKS_ONLY, {}), estimator),
        **{
            name: lambda document, nlp=nlp: nlp(" ".join(document.text[slice(*document.body)].split()))
            for name, nlp in parsers.items()
        },
    }
    totals = dict.fromkeys(jobs, 0.0)
    for number, document in enumerate([documents[0], *documents]):
        for name, job in jobs.items():
            taken = seconds(lambda: job(document))  # noqa: B023
            totals[name] += taken if number else 0  # the first pass only warms up
    each = 1000 * totals["proposing"] / len(documents)
    print(f"{len(documents)} documents; proposing, its own parse included: {each:.0f} ms each")
    for name in parsers:
        print(f"  {totals['proposing'] / totals[name]:.2f} times spaCy's parse ({name})")


if __name__ == "__main__":
    main()
