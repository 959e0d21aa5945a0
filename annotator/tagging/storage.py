"""Saving and loading taggers, and the habits that rounds add to them."""

from typing import Any

from annotator.errors import ModelError
from annotator.learning.folders import Manifest, ModelFolder
from annotator.learning.linear import LinearModel
from annotator.learning.network import Network
from annotator.learning.shipped import TAGGER
from annotator.markers.lexicon import Lexicon
from annotator.tagging.events import DECISIONS, EventModel, Task
from annotator.tagging.features import FEATURES_VERSION
from annotator.tagging.model import Tagger
from annotator.tagging.phrases import Phrases
from annotator.tagging.reading import SpanAdjustment

HABITS = "tagger-habits"
_SIGNALS = "signals"
_PHRASES = "phrases.json"


def save_tagger(tagger: Tagger, folder: ModelFolder) -> dict[str, Any]:
    """Write everything but the manifest, and return the settings that it must hold."""
    tagger.events.lexicon.save(folder)
    for part, model in (*tagger.events.linear.items(), (_SIGNALS, tagger.signals)):
        folder.write_linear(part, model)
    for task, network in tagger.events.networks.items():
        network.save(folder, f"{task}-network")
    return {"encoder": bool(tagger.events.networks)}


def read_tagger(folder: ModelFolder, name: str) -> Tagger:
    manifest = folder.manifest(FEATURES_VERSION)
    if manifest.kind != TAGGER:
        raise ModelError(f"{folder.path}: this is not a tagger. Make one with `tlinker train-tagger`.")
    with folder.reading():
        events = EventModel(
            Lexicon.load(folder),
            {task: _read_part(folder, task, task.labels) for task in Task},
            {task: Network.load(folder, f"{task}-network") for task in Task if manifest.settings["encoder"]},
        )
        return Tagger(name, events, _read_part(folder, _SIGNALS, DECISIONS))


def save_habits(habits: SpanAdjustment, folder: ModelFolder) -> None:
    for task, model in habits.shifts.items():
        folder.write_linear(task, model)
    phrases = {"times": habits.times, "signals": habits.signals}
    folder.write_json(
        _PHRASES,
        {
            name: {"added": listed.added, "dropped": sorted(listed.dropped)}
            for name, listed in phrases.items()
        },
    )
    description = "What this round learned about events, times and signals."
    settings = {"shifts": list(habits.shifts)}
    folder.write_manifest(Manifest(HABITS, FEATURES_VERSION, description, [], "tlinker retrain", 0, settings))


def read_habits(folder: ModelFolder) -> SpanAdjustment:
    settings = folder.manifest(FEATURES_VERSION).settings
    with folder.reading():
        phrases = folder.read_json(_PHRASES)
        return SpanAdjustment(
            {task: _read_part(folder, task, task.labels) for task in map(Task, settings["shifts"])},
            *(
                Phrases(dict(phrases[name]["added"]), frozenset(phrases[name]["dropped"]))
                for name in ("times", "signals")
            ),
        )


def _read_part(folder: ModelFolder, part: str, labels: tuple[str, ...]) -> LinearModel:
    model = folder.read_linear(part)
    if model.labels != labels:
        raise ValueError(f"{part}.json has the wrong labels")
    return model
