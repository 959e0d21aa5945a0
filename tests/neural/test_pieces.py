"""Cutting a text into windows of pieces, and finding spans in them."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from annotator.neural.pieces import Splitter, by_window
from annotator.text.sentences import split_sentences

WORDS = ["[UNK]", "[CLS]", "[SEP]", "Boats", "left", ".", '"']


def splitter():
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.add_special_tokens(["[CLS]", "[SEP]"])
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.enable_truncation(8)
    return Splitter(tokenizer.to_str())


def split(text, breaks=()):
    return splitter().split(text, split_sentences(text), breaks)


def test_windows_are_whole_sentences_of_about_equal_length():
    assert split("Boats left. " * 110).cuts().tolist() == [0, 111, 219, 330]


def test_no_window_crosses_a_break():
    assert split("Boats left. Boats left.", [12]).cuts().tolist() == [0, 3, 6]


def test_a_text_without_full_stops_is_cut_into_parts_that_an_encoder_can_read():
    assert np.diff(split("left " * 1000).cuts()).tolist() == [250] * 4


def test_offsets_are_code_points_of_the_text_as_it_is_written():
    text = "🚢 ``Boats \n\n  left.''"
    pieces = split(text)
    assert [WORDS[piece] for piece in pieces.ids] == ["[UNK]", '"', "Boats", "left", ".", '"']
    assert pieces.locate([(text.index("left"), text.index("."))]).tolist() == [[3, 4]]


def test_an_encoders_own_marks_in_a_text_are_only_text():
    assert set(split("Boats [SEP] left [CLS]").ids.tolist()).isdisjoint({1, 2})


def test_a_damaged_tokenizer_is_named():
    with pytest.raises(ValueError, match="its tokenizer cannot be read"):
        Splitter("{")


@given(st.text(" \n.Boats\u200b🚢", max_size=900), st.data())
def test_every_span_of_any_text_gets_one_mean_of_pieces(text, data):
    offsets = st.integers(0, len(text))
    spans = data.draw(st.lists(st.tuples(offsets, offsets).map(sorted), max_size=5))
    pieces = split(text, data.draw(st.lists(offsets, max_size=2)))
    cuts = pieces.cuts(20, lambda: data.draw(st.floats(-0.35, 0.35)))
    assert all(start < end for start, end in pairwise(cuts)) and cuts[-1] == len(pieces.ids)
    windows = list(by_window(cuts, pieces.locate(spans)))
    assert sorted(at for _, held, _ in windows for at in held) == list(range(len(spans)))
    assert all(np.allclose(means.sum(axis=1), 1) for _, _, means in windows)
