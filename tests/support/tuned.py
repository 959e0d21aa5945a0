"""A tiny encoder with random weights, and a model that is tuned from it on the sample corpus in a few seconds."""

import re

import pytest

import annotator
from annotator.resources import SAMPLE_CORPUS
from annotator.workflows.tuning import Corpus, Plan, tune
from tests.support.encoder import require_extra


def sample_documents():
    return [annotator.read(path) for path in sorted(SAMPLE_CORPUS.rglob("*.tml"))]


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory):
    require_extra()
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = {word for story in sample_documents() for word in re.findall(r"\w+|\S", story.text.lower())}
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words)]
    folder = tmp_path_factory.mktemp("tiny-base")
    BertTokenizer({piece: at for at, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_model(tiny_base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    plan = Plan(work=folder / "work", base=str(tiny_base), epochs=12)
    tune(Corpus(sample_documents()), plan, folder / "tiny", "tlinker tune")
    return folder / "tiny"
