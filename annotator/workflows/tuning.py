"""Training a model with a tuned encoder, from annotated files and whatever else is given."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path

from annotator.errors import TlinkerError
from annotator.formats.corpus import corpus_files
from annotator.formats.names import story_name
from annotator.formats.timeml.plain import as_timeml
from annotator.formats.timeml.reader import read_document
from annotator.learning.folders import MANIFEST, Manifest, ModelFolder
from annotator.learning.shipped import LINEAR, NEURAL, find_model
from annotator.markers.lexicon import CREDITS
from annotator.markers.mining import read_mined
from annotator.nlp import encoder
from annotator.relations.analysis import Analysis
from annotator.relations.examples import Lesson, Source
from annotator.relations.features import FEATURES_VERSION, PairFeatures
from annotator.relations.pair_model import DocumentPairs
from annotator.relations.standoff import LinkTable, read_discourse
from annotator.relations.training import train_linear
from annotator.tagging.lessons import SpanLesson
from annotator.tagging.linear import LinearTagger
from annotator.tagging.registry import shipped_tagger
from annotator.tagging.training import EventTrainer, train_signals
from annotator.tagging.words import parse_body
from annotator.timeml.document import Document
from annotator.timeml.wording import count
from annotator.tuning import stages
from annotator.tuning.annotated import Annotated, annotated_sample
from annotator.tuning.editions import moved_links, with_signals
from annotator.tuning.excerpts import choose_stories
from annotator.tuning.free_labels import free_samples, from_dates, from_markers
from annotator.tuning.samples import Sample, Vocabulary
from annotator.tuning.teaching import Teacher
from annotator.workflows.credits import describe_sources
from annotator.workflows.training import choose_lexicon, extra_links

Report = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Corpus:
    """A corpus is the annotated documents, with what other editions and tables add to them."""

    documents: Sequence[Document]
    sources: Sequence[str] = ()
    """The names of the files and folders, for the credits."""
    links: Path | None = None
    signals: Sequence[Document] = ()
    timelines: Sequence[Document] = ()
    """These two are other editions of the documents, matched by name."""
    held_out: Collection[str] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    """A plan says which encoder is tuned, and what it learns from before the annotated documents."""

    work: Path
    """Checkpoints and the teacher's opinions are kept here."""
    adapter: bool = False
    base: str | None = None
    layers: int | None = None
    pairs: Path | None = None
    most_pairs: int = 30_000
    dated: Mapping[Path, int] = field(default_factory=dict)
    teacher: str | None = None
    texts: Mapping[Path, int] = field(default_factory=dict)
    """This and `dated` give how many words to take from each corpus of unannotated text."""
    epochs: int | None = None
    seed: int = 0
    quantised: bool = True


def tune(corpus: Corpus, plan: Plan, out: Path, command: str, report: Report = lambda _: None) -> Manifest:
    """Train a model and write it to `out`. Run again after an interruption, it goes on from where it was.

    Raises:
        TlinkerError: the extra is missing, a model or a file cannot be read, or there is nothing to learn from.
    """
    encoder.require_installed()
    return Training(corpus, plan, report).write(ModelFolder(out), command)


class Training:
    """A training prepares the samples of each stage, takes a network through them, and saves the model."""

    def __init__(self, corpus: Corpus, plan: Plan, report: Report) -> None:
        self.corpus, self.plan, self.report = corpus, plan, report
        self.teacher = Teacher.load(find_model(plan.teacher)) if plan.teacher else None
        # These fail before the parsing rather than after it.
        corpus_files([*plan.texts, *plan.dated])
        self.mined, mined_sources = read_mined(plan.pairs) if plan.pairs else ([], [])
        self.lexicon = choose_lexicon(None)
        self.tables = extra_links(corpus.links)
        self.discourse = read_discourse(corpus.links) if corpus.links else LinkTable()
        self.sources = [*corpus.sources, *self.tables, *(["tddiscourse"] if self.discourse.by_story else [])]
        self.sources += [*mined_sources, *(path.name for path in (*plan.dated, *plan.texts))]

    def write(self, folder: ModelFolder, command: str) -> Manifest:
        import torch

        from annotator.tuning.backbones import AdaptedBackbone, WholeBackbone
        from annotator.tuning.fitting import Course
        from annotator.tuning.network import Network

        plan, lessons = self.plan, [annotated.links for annotated in self.annotated]
        if not any(lesson.labels[Source.FILES] for lesson in lessons):
            raise TlinkerError("These documents have no asserted links to learn from.")
        spans = [annotated.spans for annotated in self.annotated]
        events = EventTrainer(spans, self.lexicon, plan.seed).linear()
        tagger = LinearTagger(events, train_signals(spans) or shipped_tagger(LINEAR).signals)
        tuning, blend, span_blend = stages.BLENDS
        syllabus = stages.ADAPTING if plan.adapter else stages.WHOLE
        if self.teacher:
            linear_weight, head_weight = syllabus.taught_weights
            tuning = replace(tuning, linear_weight=linear_weight, head_weight=head_weight)
        linear = replace(train_linear(lessons, self.lexicon), tuning=tuning)
        base = encoder.NAME if plan.adapter else plan.base or stages.SMALL_ENCODER
        torch.manual_seed(plan.seed)
        revision = stages.SMALL_REVISION if base == stages.SMALL_ENCODER else None
        layers = stages.ADAPTED_LAYERS if plan.adapter else plan.layers or stages.SMALL_LAYERS
        backbone = (
            AdaptedBackbone(layers)
            if plan.adapter
            else WholeBackbone.pretrained(base, revision, layers, quantised=plan.quantised)
        )
        network = Network(backbone.encoder, backbone.splitter, self.vocabulary)
        course = Course(network, plan.work, plan.seed, ascii((base, layers, self.vocabulary)), self.report)
        course.run(syllabus.pretraining, self.free_samples)
        course.run(syllabus.teaching, self.taught_samples())
        last = syllabus.after_teaching if self.teacher else syllabus.tuning
        last = last if plan.epochs is None else replace(last, epochs=plan.epochs)
        both = zip(self.annotated, self.pairs, strict=True)
        samples = [annotated_sample(annotated, pairs, self.vocabulary) for annotated, pairs in both]
        if last.epochs and not self.teacher:
            course.run(stages.PROBING, samples)
        course.run(last, samples)
        self.report("Saving ...")
        # Until the new manifest is written, the folder must not pass for a model.
        (folder.path / MANIFEST).unlink(missing_ok=True)
        backbone.save(folder)
        network.to_heads().save(folder)
        tagger.save(folder)
        settings = linear.save(folder) | {
            "adapter": plan.adapter,
            "blend": asdict(blend),
            "span_blend": asdict(span_blend),
            "stories": sorted(self.stories_seen()),
        }
        links = count(sum(len(lesson.labels[Source.FILES]) for lesson in lessons), "link")
        description = f"{Path(base).name}, tuned on {links} in {count(len(lessons), 'document')}"
        description += f" after being taught by “{Path(plan.teacher).name}”." if plan.teacher else "."
        credits = [*describe_sources([*self.sources, Path(base).name]), *CREDITS]
        if plan.teacher:
            credits += (
                own for own in find_model(plan.teacher).manifest().training_data if own not in credits
            )
        manifest = Manifest(NEURAL, FEATURES_VERSION, description, credits, command, plan.seed, settings)
        folder.write_manifest(manifest)
        return manifest

    def stories_seen(self) -> set[str]:
        """Return the annotated stories that the model or its teacher learned from. A measurement leaves them out."""
        own = {story_name(document.name) for document in self.corpus.documents}
        return own.union(
            find_model(self.plan.teacher).manifest().settings["stories"] if self.plan.teacher else ()
        )

    @cached_property
    def annotated(self) -> list[Annotated]:
        self.report(f"Parsing {count(len(self.corpus.documents), 'document')} ...")
        signals, timelines = _by_story(self.corpus.signals), _by_story(self.corpus.timelines)
        found = []
        for document in self.corpus.documents:
            name, analysis = story_name(document.name), Analysis(document)
            signalled = with_signals(signals[name][0], document) if signals[name] else document
            distant = [moved_links(edition, document) for edition in timelines[name]]
            spans = SpanLesson(signalled, parse_body(document, analysis.sentences))
            found.append(
                Annotated(
                    Lesson(analysis, self.tables), spans, [*distant, list(self.discourse.links(document))]
                )
            )
        return found

    @cached_property
    def pairs(self) -> list[DocumentPairs]:
        return [DocumentPairs(PairFeatures(own.links.analysis, self.lexicon)) for own in self.annotated]

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return self.teacher.vocabulary if self.teacher else Vocabulary.of(self.pairs)

    @cached_property
    def free_samples(self) -> list[Sample]:
        plan, labels = self.plan, list(from_markers(self.mined, self.plan.most_pairs, self.plan.seed))
        for path, words in plan.dated.items():
            labels += from_dates(choose_stories(path, words, self.corpus.held_out, plan.seed, self.report))
        if plan.pairs or plan.dated:
            self.report(f"pretraining: {count(len(labels), 'pair')} with a free label")
        return list(free_samples(labels, self.vocabulary, plan.seed))

    def taught_samples(self) -> list[Sample]:
        plan, samples = self.plan, []
        for path, words in plan.texts.items():
            assert self.teacher and plan.teacher
            chosen = choose_stories(path, words, self.corpus.held_out, plan.seed, self.report)
            contents = list(map(as_timeml, chosen))
            teacher = find_model(plan.teacher)
            digest = hashlib.sha256(b"".join([teacher.read_bytes("heads.npz"), *contents])).hexdigest()

            def report(done: int, name: str = path.name, total: int = len(chosen)) -> None:
                self.report(f"The teacher has read {done:,} of {total:,} excerpts from {name}.")

            stories = [read_document(content, path.name) for content in contents]
            samples += self.teacher.samples(stories, plan.work / f"opinions-{digest[:16]}", report)
        return samples


def _by_story(documents: Iterable[Document]) -> dict[str, list[Document]]:
    editions = defaultdict(list)
    for document in documents:
        editions[story_name(document.name)].append(document)
    return editions
