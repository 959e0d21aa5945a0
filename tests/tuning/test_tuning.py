"""The whole path of `tlinker tune`, on the sample corpus and a tiny encoder."""

import shutil
import subprocess
import sys

import numpy as np
import pytest

import annotator
from annotator.errors import ModelError
from annotator.formats.schemes import preset
from annotator.learning.folders import ModelFolder
from annotator.markers.lexicon import Lexicon
from annotator.neural.networks import load_network
from annotator.neural.tasks import Output
from annotator.nlp.encoder import shared_encoder
from annotator.proposals.registry import load_estimator
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import candidate_pairs
from annotator.relations.estimates import likeliest
from annotator.relations.features import PairFeatures
from annotator.relations.pair_model import DocumentPairs
from annotator.resources import SAMPLE_CORPUS
from annotator.tuning.samples import SampleBuilder, one_hot
from tests.support.tagging import tagged

LINKED = SAMPLE_CORPUS / "timebank" / "dairy-takeover.tml"
TEXT = (
    "The crew left the harbour after the engine failed on Monday. Officials said that repairs would begin in May.\n"
    "The mill closed in 1931. It had opened in 1870. Workers cheered when the mayor spoke last week.\n"
) * 3


@pytest.fixture
def networks(monkeypatch):
    """The PyTorch networks that have been saved."""
    from annotator.tuning.network import Network

    saved, to_heads = [], Network.to_heads
    monkeypatch.setattr(Network, "to_heads", lambda network: saved.append(network) or to_heads(network))
    return saved


def differences(network, folder):
    """Return how far the saved model's scores are from those of the network that was trained."""
    import torch

    analysis = Analysis(annotator.read(LINKED))
    model, pairs = load_estimator(str(folder)), candidate_pairs(analysis)
    document, spans = (
        DocumentPairs(model.features(analysis)),
        [(a.token.start, a.token.end) for a, _ in pairs[:1]],
    )
    builder = SampleBuilder(document, network.vocabulary)
    builder.labelled(Output.FILES, dict.fromkeys(pairs, "BEFORE"))
    builder.words(Output.EXTENTS, spans, one_hot(Output.EXTENTS, ["yes"]))
    with torch.no_grad():
        trained = network(sample := builder.build(), network.vectors(sample))
    heads, reader = model.network.heads, model.network.reader
    saved = {
        Output.FILES: model.scores(Output.FILES, document, pairs),
        Output.EXTENTS: heads.scores(
            Output.EXTENTS, heads.words(reader.in_document(analysis.document, spans))
        ),
    }
    return max(np.abs(saved[output] - trained[output].numpy()).max() for output in saved)


def test_a_tuned_model_learns_its_links_and_events(tiny_model):
    document = annotator.read(LINKED)
    model = load_estimator(str(tiny_model))
    document_pairs = DocumentPairs(PairFeatures(Analysis(document), Lexicon.load(ModelFolder(tiny_model))))
    gold = {link.pair: link for link in document.links.values()}
    estimates = model.estimate(document_pairs.analysis, gold, choose=False)
    right = [
        gold[tuple(sorted((said.source, said.target)))].seen_from(said.source).relation
        == likeliest(said.probabilities)
        for said in estimates
    ]
    assert np.mean(right) > 0.7
    assert {"said", "Monday"} <= set(tagged("The ferry company said so on Monday.", tiny_model))


@pytest.mark.parametrize(("options", "tolerance"), [(["--exact"], 0.01), ([], 0.15)], ids=["floats", "int8"])
def test_the_saved_model_computes_what_was_trained(run, tiny_base, networks, tmp_path, options, tolerance):
    result = run(
        "tune", LINKED, "--base", tiny_base, "--layers", 1, "--epochs", 20, "--out", tmp_path / "m", *options
    )
    assert result.code == 0 and "WARNING" not in result.err
    assert len(networks[0].encoder.encoder.layer) == 1
    assert differences(networks[0], tmp_path / "m") < tolerance


@pytest.mark.usefixtures("_extra")
def test_an_adapter_computes_what_was_trained_and_leaves_the_frozen_encoder_alone(run, networks, tmp_path):
    window = [("Ferries sailed after noon.", [(8, 14)])]
    before = shared_encoder().encode_afresh(window)
    assert run("tune", LINKED, "--encoder", "--epochs", 2, "--out", tmp_path / "m").code == 0
    assert differences(networks[0], tmp_path / "m") < 0.02
    assert all(factor.any() for factor in ModelFolder(tmp_path / "m").read_arrays("adapter.npz").values())
    assert np.array_equal(shared_encoder().encode_afresh(window), before)


def test_every_stage_runs_and_a_second_run_repeats_none(run, tiny_base, tiny_model, tmp_path):
    (tmp_path / "text.txt").write_text(TEXT)
    assert run("markers", "mine", tmp_path / "text.txt", "--out", tmp_path / "pairs", "--jobs", 1).code == 0
    words = ("tune", LINKED, "--base", tiny_base, "--out", tmp_path / "m", "--pairs", tmp_path / "pairs")
    words += ("--dated", tmp_path / "text.txt", "--teacher", tiny_model, "--text", tmp_path / "text.txt")
    first = run(*words, "--timelines", LINKED)
    assert "after being taught by “tiny”" in first.out
    assert all(f"{stage}: step" in first.err for stage in ("pretraining", "teaching", "tuning"))
    heads = (tmp_path / "m" / "heads.npz").read_bytes()
    second = run(*words, "--timelines", LINKED)
    assert second.err.count("by an earlier run") == 3 and ": step" not in second.err
    assert "has read" in first.err and "has read" not in second.err
    assert (tmp_path / "m" / "heads.npz").read_bytes() == heads
    model = load_estimator(str(tmp_path / "m"))
    conventions = [model.for_scheme(preset(name)).convention for name in ("timeml", "timeline", "matres")]
    assert conventions == [Output.FILES, Output.TIMELINE, Output.FILES]
    assert "ferry-strike" in ModelFolder(tmp_path / "m").manifest().settings["stories"]
    other = run(*words)
    assert other.err.count("by an earlier run") == 2 and "tuning: step" in other.err


def test_an_interrupted_run_ends_as_an_unbroken_one_does(run, tiny_base, tmp_path, monkeypatch):
    from annotator.tuning import fitting

    words = ("tune", LINKED, "--base", tiny_base, "--epochs", 5, "--out")
    run(*words, tmp_path / "whole")
    save = fitting._save

    def save_and_stop(path, state):
        save(path, state)
        if state["done"] == 4 and path.name.startswith("tuning"):
            raise KeyboardInterrupt

    monkeypatch.setattr(fitting, "_SAVE_EVERY_SECONDS", -1)
    monkeypatch.setattr(fitting, "_save", save_and_stop)
    assert run(*words, tmp_path / "broken").code and not (tmp_path / "broken" / "manifest.json").exists()
    assert "tuning: 4 of 5 steps were done by an earlier run" in run(*words, tmp_path / "broken").err
    for name in ("heads.npz", "encoder.onnx"):
        assert (tmp_path / "broken" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
    next((tmp_path / "broken.work").glob("*.checkpoint")).write_text("junk")
    assert "checkpoint is damaged. Delete it" in run(*words, tmp_path / "broken").err


def test_a_small_model_reads_a_story_once_and_without_pytorch(tiny_model, tmp_path):
    (tmp_path / "story.txt").write_text(TEXT)
    script = (
        "import sys\n"
        "class Absent:\n"
        "    def find_spec(name, *_):\n"
        "        if name in ('torch', 'transformers', 'onnx'): raise ModuleNotFoundError(name)\n"
        "sys.meta_path.insert(0, Absent)\n"
        "from annotator.neural.readers import OnnxReader\n"
        "windows, run = [], OnnxReader._run\n"
        "OnnxReader._run = lambda self, ids: windows.append(len(ids)) or run(self, ids)\n"
        "import atexit; atexit.register(lambda: print('windows', sum(length > 2 for length in windows)))\n"
        "from annotator.cli.main import main; main()"
    )
    words = ["annotate", tmp_path / "story.txt", "--model", tiny_model, "--out", tmp_path / "out"]
    result = subprocess.run(
        [sys.executable, "-c", script, *words], capture_output=True, text=True, check=True
    )
    assert "proposed by tiny" in result.stdout and "windows 1\n" in result.stdout


@pytest.mark.parametrize("name", ["encoder.onnx", "tokenizer.json", "heads.npz", "pair-cues.npz"])
@pytest.mark.parametrize("is_missing", [True, False])
def test_a_damaged_folder_is_refused(tiny_model, tmp_path, name, is_missing):
    path = shutil.copytree(tiny_model, tmp_path / "copy") / name
    path.unlink() if is_missing else path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(ModelError, match="damaged or incomplete"):
        load_estimator(str(tmp_path / "copy"))


def test_the_tagger_and_the_link_model_share_one_network(tiny_model):
    assert load_estimator(str(tiny_model)).network is load_network(ModelFolder(tiny_model))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--teacher", "linear"], "go together"),
        (["--teacher", "linear", "--text", LINKED], "linear cannot teach"),
        (["--epochs", 0], "nothing is learned"),
        (["--encoder"], "for a small model"),
        (["--words", 1, "--words", 2], "Give --words once"),
        (["--pairs", SAMPLE_CORPUS], "not a folder of mined pairs"),
    ],
)
def test_a_request_that_cannot_work_is_refused_with_its_cause(run, tiny_base, tmp_path, options, message):
    result = run("tune", LINKED, "--base", tiny_base, "--out", tmp_path / "m", *options)
    assert result.code == 2 and message in " ".join(result.err.replace("│", " ").split())
    assert not (tmp_path / "m").exists()
