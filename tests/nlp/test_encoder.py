"""The encoder is the pinned one or is refused, and every mention gets a vector of its own."""

from pathlib import Path

import numpy as np
import pytest

from annotator.errors import ModelError
from annotator.nlp import encoder

pytestmark = pytest.mark.usefixtures("_extra")
WINDOWS = [("Prices fell and then rose.", [(7, 11), (21, 25)])]
TOKENIZER = ("tokenizer.json", "tokenizer_config.json")
WEIGHTS = ("config.json", "model.safetensors")


@pytest.fixture
def copy_of(tmp_path):
    """Makes a folder that holds some of the real encoder's files."""
    from huggingface_hub import hf_hub_download

    def copy(files, folder=tmp_path / "copy"):
        folder.mkdir(parents=True, exist_ok=True)
        for file in files:
            (folder / file).symlink_to(Path(hf_hub_download(encoder.NAME, file, revision=encoder.REVISION)))
        return folder

    return copy


def encode_from(folder, monkeypatch):
    monkeypatch.setenv(encoder.VARIABLE, str(folder))
    return encoder.Encoder(encoder.source(), folder.parent / "vectors").encode(WINDOWS)


def test_weights_without_a_tokenizer_or_of_another_revision_are_not_a_download(
    copy_of, tmp_path, monkeypatch
):
    monkeypatch.delenv(encoder.VARIABLE, raising=False)
    snapshots = tmp_path / "hub" / "models--FacebookAI--roberta-base" / "snapshots"
    copy_of(WEIGHTS + TOKENIZER, snapshots / ("0" * 40))
    pinned = copy_of(WEIGHTS, snapshots / encoder.REVISION)
    tokenizer = copy_of(TOKENIZER)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    assert not encoder.is_downloaded()
    for file in TOKENIZER:
        (tokenizer / file).rename(pinned / file)
    assert encoder.is_downloaded()


def test_a_whole_copy_gives_the_same_vectors(copy_of, monkeypatch):
    expected = encoder.shared_encoder().encode_afresh(WINDOWS)
    assert np.array_equal(encode_from(copy_of(WEIGHTS + TOKENIZER), monkeypatch), expected)


def test_a_folder_without_tokenizer_files_is_refused_and_nothing_is_cached(copy_of, tmp_path, monkeypatch):
    with pytest.raises(ModelError, match=r"tokenizer files are missing.*tokenizer\.json"):
        encode_from(copy_of(WEIGHTS), monkeypatch)
    assert not (tmp_path / "vectors").exists()


def test_a_smaller_model_of_the_same_width_is_refused(copy_of, monkeypatch):
    folder = copy_of(WEIGHTS + TOKENIZER)
    config = (folder / "config.json").read_text()
    (folder / "config.json").unlink()
    (folder / "config.json").write_text(config.replace('"num_hidden_layers": 12', '"num_hidden_layers": 6'))
    with pytest.raises(ModelError, match="weights are incomplete or differ"):
        encode_from(folder, monkeypatch)


def test_damaged_weights_are_named_as_the_encoders(copy_of, monkeypatch):
    folder = copy_of(("config.json", *TOKENIZER))
    (folder / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match="cannot be loaded"):
        encode_from(folder, monkeypatch)


def test_vectors_cached_for_another_revision_are_not_used(tmp_path, monkeypatch):
    shared = encoder.shared_encoder()
    monkeypatch.setattr(shared, "cache_folder", tmp_path)
    vectors = shared.encode(WINDOWS)
    (cached,) = tmp_path.iterdir()
    np.save(cached, np.zeros_like(vectors))
    assert not shared.encode(WINDOWS).any()
    monkeypatch.setattr(encoder, "REVISION", "0" * 40)
    assert np.array_equal(shared.encode(WINDOWS), vectors)


def test_a_mention_past_512_pieces_gets_the_vector_of_its_own_word():
    verbs = ["fell", "spoke", "married", "exploded"]
    ending = "".join(f" Then they {verb}." for verb in verbs)

    def vectors(text):
        spans = [(text.index(verb), text.index(verb) + len(verb)) for verb in verbs]
        found = encoder.shared_encoder().encode_afresh([(text, spans)]).astype(np.float32)
        found -= found.mean(axis=0)
        return found / np.linalg.norm(found, axis=1, keepdims=True)

    similarity = vectors("It was a long and quiet day. " * 100 + ending) @ vectors(ending.strip()).T
    assert similarity.diagonal().min() > 0.8
