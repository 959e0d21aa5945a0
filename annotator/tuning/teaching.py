"""What a tuned model can teach a smaller one: its opinions on text that nobody has annotated."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from annotator.errors import ModelError
from annotator.learning.folders import ModelFolder
from annotator.learning.linear import Floats, softmax
from annotator.learning.shipped import NEURAL
from annotator.neural.tasks import Output
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import NodePair, candidate_pairs, kind_of
from annotator.relations.neural import NeuralEstimator, load_neural
from annotator.relations.pair_model import DocumentPairs
from annotator.tagging.lessons import roles
from annotator.tagging.neural import NeuralTagger, load_neural_tagger
from annotator.tagging.signals import signal_candidates
from annotator.tagging.words import candidates, covered, parse_body
from annotator.timeml.document import Document
from annotator.timeml.markables import Kind
from annotator.timeml.retagging import add_markables
from annotator.tuning.samples import Sample, SampleBuilder, Vocabulary, taught_pairs

# A tuned network is surer than it is right, and a pupil learns more from its second thoughts.
_SOFTENING = 0.75
# A pair's label counts as far as an annotator would have linked it, and at least this much.
_LEAST_WEIGHT = 0.03
_STORIES_IN_SHARD = 25


def _is_near(pair: NodePair) -> bool:
    return pair[1].is_date or abs(pair[0].sentence_number - pair[1].sentence_number) <= 1


_WEIGHTS: dict[Output, Callable[[NodePair], float]] = {
    Output.MATRES: lambda pair: (
        0.8 * (_is_near(pair) and all(end.is_event and end.token.is_verb for end in pair))
    ),
    Output.DENSE: lambda pair: 0.2 * _is_near(pair),
    Output.TIMELINE: lambda _: 0.3,
    Output.FOLLOWS: lambda _: 0.3,
    Output.SAME: lambda pair: 1.0 * (pair[1].is_event and pair[0].sentence is not pair[1].sentence),
}
"""Each output is taught on the kind of pair that its corpus has."""


@dataclass(frozen=True, eq=False)
class Teacher:
    """A teacher tags a story and says what it thinks of every word and pair in it."""

    tagger: NeuralTagger
    estimator: NeuralEstimator

    @classmethod
    def load(cls, folder: ModelFolder) -> "Teacher":
        if folder.manifest().kind != NEURAL:
            raise ModelError(
                f"{folder.path.name} cannot teach, as it has no tuned encoder. Choose one that `tlinker tune` made."
            )
        with folder.reading():
            return cls(load_neural_tagger(folder), load_neural(folder))

    @property
    def vocabulary(self) -> Vocabulary:
        """A pupil shares its teacher's cues, so what it is taught does not depend on its annotated documents."""
        heads = self.estimator.network.heads
        return Vocabulary(heads.mention_cues.features, heads.pair_cues.features)

    def samples(
        self, stories: Sequence[Document], folder: Path, report: Callable[[int], None] = lambda _: None
    ) -> list[Sample]:
        """Return a sample for each untagged story. They are kept in `folder`, where a later run finds them."""
        store, vocabulary = ModelFolder(folder), self.vocabulary
        samples: list[Sample] = []
        for first in range(0, len(stories), _STORIES_IN_SHARD):
            name, share = f"{first:07}.npz", stories[first : first + _STORIES_IN_SHARD]
            if not (folder / name).exists():
                made = [self.sample(story, vocabulary).to_arrays() for story in share]
                store.write_arrays(
                    name,
                    {f"{at} {part}": array for at, own in enumerate(made) for part, array in own.items()},
                )
                report(first + len(share))
            with store.reading():
                parts: list[dict[str, np.ndarray]] = [{} for _ in share]
                for key, array in store.read_arrays(name).items():
                    at, _, part = key.partition(" ")
                    parts[int(at)][part] = array
                samples += map(Sample.from_arrays, parts)
        return samples

    def sample(self, story: Document, vocabulary: Vocabulary) -> Sample:
        sentences = parse_body(story)
        spans = self.tagger.tag(story, sentences)
        document = DocumentPairs(self.estimator.features(Analysis(add_markables(story, spans), sentences)))
        builder = SampleBuilder(document, vocabulary)
        tagged = roles(covered(sentences, (span for span in spans if span.kind is not Kind.SIGNAL)))
        heads = (word.head for sentence in sentences for word in candidates(sentence))
        words = [(head.start, head.end) for head in heads if tagged.get(head, "EVENT") == "EVENT"]
        phrases = [
            (phrase.start, phrase.end)
            for sentence in sentences
            for phrase in signal_candidates(sentence, tagged)
        ]
        extents = self._about_words(Output.EXTENTS, story, words)
        builder.words(Output.EXTENTS, words, extents)
        builder.words(Output.CLASSES, words, self._about_words(Output.CLASSES, story, words) * extents[:, 1:])
        builder.words(Output.SIGNALS, phrases, self._about_words(Output.SIGNALS, story, phrases))
        self.add_pairs(builder, document)
        return builder.build()

    def _about_words(self, output: Output, story: Document, spans: Sequence[tuple[int, int]]) -> Floats:
        network = self.tagger.network
        if output not in network.heads.outputs:
            return np.zeros((len(spans), len(output.labels)))
        hidden = network.heads.words(network.reader.in_document(story, spans))
        return softmax(_SOFTENING * network.heads.scores(output, hidden))

    def add_pairs(self, builder: SampleBuilder, document: DocumentPairs) -> None:
        """Add what every output says of the document's pairs."""
        model, pairs = self.estimator, taught_pairs(document.analysis)
        for output in (output for output in model.network.heads.outputs if output in _WEIGHTS):
            chances = softmax(_SOFTENING * model.scores(output, document, pairs))
            builder.pairs(output, pairs, chances * np.c_[list(map(_WEIGHTS[output], pairs))])
        for kind, labels in model.labels.items():
            own = [pair for pair in candidate_pairs(document.analysis) if kind_of(*pair) is kind]
            choices = softmax(model.scores(Output.CHOICE, document, own))
            builder.pairs(Output.CHOICE, own, choices)
            # These are the network's and the regression's together, which are better than either's.
            chances = model.probabilities(document.for_labels(kind, own))
            columns = np.array([[label == known for known in Output.FILES.labels] for label in labels])
            builder.pairs(Output.FILES, own, chances @ columns * (choices[:, :1] + _LEAST_WEIGHT))
