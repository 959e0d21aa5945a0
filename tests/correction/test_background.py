"""The predictor does not hold on to the documents that a server has finished with."""

import gc
import weakref
from concurrent.futures import wait

from annotator.correction import background
from annotator.formats.schemes import preset
from annotator.formats.timeml.reader import read_document
from annotator.proposals.prediction import Prediction
from benchmarks.large import made_document


class Tangle(dict):
    """Like a parse, these phrases refer to themselves."""

    def __init__(self):
        self.itself = self


def test_the_parses_of_documents_that_were_opened_long_ago_are_freed(monkeypatch):
    made = []

    def run_model(*_):
        made.append(weakref.ref(phrases := Tangle()))
        gc.collect(1)  # This makes the parse old, as it would be by the time that its run is dropped.
        return background.ModelRun(Prediction(), phrases=phrases)

    monkeypatch.setattr(background, "run_model", run_model)
    predictor, document = background.BackgroundPredictor(), read_document(made_document(3), "story.tml")
    for draft in range(100):
        predictor.get(draft, document, "linear", preset("timeml"), wait=True)
    wait([predictor._pool.submit(int)])
    freed = [phrases() is None for phrases in made]
    assert all(freed[:64]) and not any(freed[-32:])
