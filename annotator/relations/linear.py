"""The `linear` model: for each kind of pair, one logistic regression chooses pairs and another labels them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from annotator.learning.folders import ModelFolder
from annotator.learning.linear import LinearModel
from annotator.markers.lexicon import Lexicon
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import PairKind, candidate_pairs, kind_of, orient
from annotator.relations.estimates import Estimate
from annotator.relations.features import FEATURES_VERSION, PairFeatures
from annotator.relations.reasons import explain
from annotator.timeml.links import Pair

KIND = "linear"
LINKED, UNLINKED = "linked", "unlinked"


@dataclass(eq=False)
class LinearEstimator:
    choosers: Mapping[PairKind, LinearModel]
    labellers: Mapping[PairKind, LinearModel]
    lexicon: Lexicon
    threshold: float
    """A pair is proposed if the chance that it is linked, and with the likeliest label, reaches this."""
    name: str = KIND
    description: str = ""

    @classmethod
    def load(cls, folder: ModelFolder, name: str) -> "LinearEstimator":
        manifest = folder.manifest(FEATURES_VERSION)
        with folder.reading():
            kinds = [PairKind(kind) for kind in manifest.settings["kinds"]]
            return cls(
                {kind: folder.read_linear(f"choose-{kind}") for kind in kinds},
                {kind: folder.read_linear(f"label-{kind}") for kind in kinds},
                Lexicon.load(folder),
                float(manifest.settings["threshold"]),
                name,
                manifest.description,
            )

    def save(self, folder: ModelFolder) -> dict[str, object]:
        """Write the weights, and return the settings that the manifest must hold."""
        for kind in self.labellers:
            folder.write_linear(f"choose-{kind}", self.choosers[kind])
            folder.write_linear(f"label-{kind}", self.labellers[kind])
        self.lexicon.save(folder)
        return {"kinds": list(self.labellers), "threshold": self.threshold}

    def estimate(
        self, analysis: Analysis, asked: Iterable[Pair] = (), *, choose: bool = True
    ) -> list[Estimate]:
        features = PairFeatures(analysis, self.lexicon)
        nodes = analysis.nodes
        wanted = dict.fromkeys(
            (orient(nodes[a], nodes[b]) for a, b in asked if a in nodes and b in nodes), 0.0
        )
        candidates = candidate_pairs(analysis) if choose else []
        estimates = []
        for kind, labeller in self.labellers.items():
            chances = {pair: 0.0 for pair in wanted if kind_of(*pair) is kind}
            chooser = self.choosers[kind]
            if LINKED in chooser.labels:
                pairs = [pair for pair in candidates if kind_of(*pair) is kind]
                linked = chooser.probabilities(features.for_choice(*pair) for pair in pairs)[
                    :, chooser.labels.index(LINKED)
                ]
                chances |= {
                    pair: p for pair, p in zip(pairs, linked.tolist(), strict=True) if p >= self.threshold
                }
            rows = [features.for_label(*pair) for pair in chances]
            for (pair, chance), row, spread in zip(
                chances.items(), rows, labeller.probabilities(rows), strict=True
            ):
                chosen = chance * float(spread.max()) >= self.threshold
                if chosen or pair in wanted:
                    reason = explain(labeller.evidence(row, labeller.labels[spread.argmax()]), *pair)
                    probabilities = dict(zip(labeller.labels, spread.tolist(), strict=True))
                    estimates.append(Estimate(pair[0].id, pair[1].id, probabilities, reason, chosen))
        return estimates
