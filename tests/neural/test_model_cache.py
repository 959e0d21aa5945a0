"""The store of an encoder's vectors on disk, and when a reader uses it."""

import os
import shutil

import numpy as np
import pytest

from annotator.model_cache import VectorStore, keeping_readings
from tests.support.tagging import untagged
from tests.support.vectors import FakeReader, empty_store

STORY = untagged("The tram stopped on Monday. Riders walked home.")
SPANS = [(STORY.text.index(word), STORY.text.index(word) + len(word)) for word in ("tram", "walked")]


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    return empty_store(tmp_path, monkeypatch)


def read(reader, keep=True):
    if not keep:
        return reader.in_document(STORY, SPANS)
    with keeping_readings():
        return reader.in_document(STORY, SPANS)


def test_a_kept_document_is_not_encoded_by_the_next_process():
    first, second = FakeReader(), FakeReader()
    assert np.array_equal(read(first), read(second, keep=False))
    assert first.runs and not second.runs


def test_nothing_is_stored_unless_it_is_asked_for(store):
    read(FakeReader(), keep=False)
    assert not store.folder.exists()


def test_a_window_that_is_still_in_memory_is_stored_once_it_is_asked_for():
    first, second = FakeReader(), FakeReader()
    read(first, keep=False)
    read(first)
    read(second)
    assert len(first.runs) == 1 and not second.runs


def test_other_weights_do_not_share_vectors():
    read(FakeReader(b"one"))
    read(other := FakeReader(b"another"))
    assert other.runs


@pytest.mark.parametrize(
    "damage",
    [lambda old: b"", lambda old: old[:-2], lambda old: old[:-1] + bytes([old[-1] ^ 1])],
    ids=["emptied", "cut short", "one bit changed"],
)
def test_a_damaged_entry_is_computed_and_stored_again(store, damage):
    right = read(FakeReader())
    for path in store.folder.iterdir():
        path.write_bytes(damage(path.read_bytes()))
    second, third = FakeReader(), FakeReader()
    assert np.array_equal(read(second), right) and np.array_equal(read(third), right)
    assert second.runs and not third.runs


def test_the_folder_may_be_deleted_at_any_time(store):
    right = read(FakeReader())
    shutil.rmtree(store.folder)
    assert np.array_equal(read(FakeReader()), right) and any(store.folder.iterdir())


def test_readers_with_the_same_weights_encode_once_even_where_nothing_can_be_stored(store):
    store.folder.write_text("A file is in the way.")
    first, second = FakeReader(), FakeReader()
    with keeping_readings():
        assert np.array_equal(read(first), read(second))
    assert len(first.runs) == 1 and not second.runs


def test_a_full_store_drops_what_was_used_longest_ago(tmp_path):
    small, states = VectorStore(tmp_path / "small", most_bytes=1000), np.ones((10, 4), np.float16)
    for number in range(40):
        small.write(str(number), states)
        os.utime(small.folder / str(number), (number, number))
        assert small.read("0", states.shape) is not None
        assert sum(path.stat().st_size for path in small.folder.iterdir()) <= 1000
    assert small.read("39", states.shape) is not None and small.read("1", states.shape) is None
