"""Training the `linear` and `encoder` models from annotated files."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from annotator.errors import InputError, TlinkerError
from annotator.formats.encoding import to_text
from annotator.formats.names import story_name
from annotator.learning.folders import Manifest, ModelFolder
from annotator.learning.shipped import ENCODER, LINEAR, find_model
from annotator.markers.lexicon import Lexicon
from annotator.markers.storage import load_marker_model
from annotator.nlp import encoder
from annotator.relations.analysis import Analysis
from annotator.relations.examples import Lesson, Source
from annotator.relations.features import FEATURES_VERSION
from annotator.relations.linear import LinearEstimator
from annotator.relations.standoff import LinkTable, read_dense, read_matres
from annotator.relations.training import add_head, train_linear
from annotator.workflows.credits import describe_sources

MARKER_MODEL = "markers-ensemble"
"""The shipped model whose output is among the linear model's features, and whose word classes it shares."""


def read_story_names(path: Path) -> set[str]:
    try:
        return {story_name(name) for name in to_text(path.read_bytes()).split()}
    except OSError as error:
        raise InputError(str(path), f"this list of documents cannot be read ({error}).") from error


def choose_lexicon(folder: Path | None) -> Lexicon:
    """The lexicon built from a folder of source lists, or else the shipped one."""
    return Lexicon.build(folder) if folder else Lexicon.load(find_model(MARKER_MODEL))


def extra_links(folder: Path | None) -> Mapping[Source, LinkTable]:
    return {Source.DENSE: read_dense(folder), Source.MATRES: read_matres(folder)} if folder else {}


@dataclass(frozen=True, slots=True)
class Recipe:
    """A recipe says how our link models are trained, for shipping and in experiments alike."""

    with_encoder: bool
    seed: int

    def train(
        self,
        lessons: Sequence[Lesson],
        *,
        source: Source = Source.FILES,
        choose: bool = True,
        use_markers: bool = True,
    ) -> dict[str, LinearEstimator]:
        """The linear model and, if wanted, the encoder model, by name."""
        if not any(lesson.labels.get(source) for lesson in lessons):
            raise TlinkerError("These documents have no asserted links to learn from.")
        markers = load_marker_model(find_model(MARKER_MODEL))
        linear = train_linear(
            lessons, markers.lexicon, markers if use_markers else None, source=source, choose=choose
        )
        return {LINEAR: linear} | (
            {ENCODER: add_head(linear, lessons, source, self.seed)} if self.with_encoder else {}
        )


def train_proposer(
    analyses: Iterable[Analysis],
    sources: Sequence[str],
    links: Path | None,
    recipe: Recipe,
    folder: Path,
    command: str,
) -> Manifest:
    tables = extra_links(links)
    lessons = [Lesson(analysis, tables) for analysis in analyses]
    kind = ENCODER if recipe.with_encoder else LINEAR
    estimator = recipe.train(lessons)[kind]
    learned = sum(len(lesson.labels[Source.FILES]) for lesson in lessons)
    network = f" and a network over a frozen {encoder.NAME}" if recipe.with_encoder else ""
    markers = find_model(MARKER_MODEL).manifest()
    manifest = Manifest(
        kind=kind,
        features_version=FEATURES_VERSION,
        description=f"Logistic regression{network}, trained on {learned:,} links in {len(lessons):,} documents.",
        training_data=[*describe_sources([*sources, *tables]), *markers.training_data],
        command=command,
        seed=recipe.seed,
        settings=estimator.save(ModelFolder(folder), markers),
    )
    ModelFolder(folder).write_manifest(manifest)
    return manifest
