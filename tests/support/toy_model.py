"""A toy link model: each event comes before the next one in the text. This file is all that a new kind needs."""

from dataclasses import dataclass
from itertools import pairwise

from annotator.learning.folders import Manifest, ModelFolder
from annotator.relations.estimates import Estimate


@dataclass
class TextOrder:
    name: str
    confidence: float

    def estimate(self, analysis, asked=(), *, choose=True):
        events = [node.id for node in analysis.nodes.values() if node.is_event]
        chosen = list(pairwise(events)) if choose else []
        wanted = [tuple(sorted(pair, key=events.index)) for pair in asked if set(pair) <= set(events)]
        chances = {"BEFORE": self.confidence, "AFTER": 1 - self.confidence}
        return [
            Estimate(*pair, chances, "it is told first", chosen=pair in chosen)
            for pair in dict.fromkeys([*chosen, *wanted])
        ]


def load(folder):
    return TextOrder(folder.path.name, folder.manifest().settings["confidence"])


def save(path):
    manifest = Manifest("text-order", 1, "Events happen as they are told.", [], "", 0, {"confidence": 0.8})
    ModelFolder(path).write_manifest(manifest)
    return path
