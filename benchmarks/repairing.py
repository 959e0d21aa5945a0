"""How close `repair` comes to the number of links that were reversed at random in a dense document."""

import random
import time
from dataclasses import replace

from annotator.formats.timeml.writer import write_document
from annotator.learning.shipped import DEFAULT_MODEL
from annotator.proposals.registry import load_estimator
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import MEANINGS, inverse
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workflows.repairing import Method, repair_document
from benchmarks.support import data_folder
from tests.support.documents import parse

SHARES, SEEDS = (0.02, 0.1), range(3)


def main() -> None:
    document = parse((data_folder() / "timeml/narrativetime/a1/NYT19980206.0460.tml").read_bytes())
    graph, method = TemporalGraph(document, LINKS_ONLY), Method(LINKS_ONLY, load_estimator(DEFAULT_MODEL))
    links = {key: graph.links[key] for key in graph.claims}
    turnable = [
        key for key, link in links.items() if MEANINGS[link.relation] != MEANINGS[inverse(link.relation)]
    ]
    print(f"{len(links):,} links that claim something, with {len(graph.conflicts)} conflicts")
    for share in SHARES:
        for seed in SEEDS:
            planted = random.Random(seed).sample(turnable, round(share * len(links)))
            turned = {key: replace(links[key], relation=inverse(links[key].relation)) for key in planted}
            spoilt = parse(write_document(document, {**document.links, **turned}))
            began = time.perf_counter()
            repaired = repair_document(spoilt, method)
            found = {mend.old.id for mend in repaired.mends} & {link.id for link in turned.values()}
            print(
                f"{len(planted):,} reversed: touches {len(repaired.mends):,}, of which {len(found):,} were reversed; "
                f"at least {repaired.at_least:,}; {time.perf_counter() - began:.0f} s"
            )


if __name__ == "__main__":
    main()
