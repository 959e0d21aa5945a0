"""Every reader finds a file's encoding in the same way. The sentences here are model-written."""

import codecs
import io
import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.errors import InputError
from annotator.formats.corpus import corpus_files, read_passages
from annotator.formats.encoding import read_lines, text_file, to_text
from annotator.formats.inputs import find_uploaded_inputs
from annotator.markers.items import Item, read_items
from annotator.study.responses import read_responses
from tests.formats.test_sources import tarred
from tests.support.documents import parse
from tests.support.stories import body_of

SENTENCE = "Zoë’s fee was £5."
CODECS = ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
BLOCK = 2**16


def imported(name, content):
    (found,) = find_uploaded_inputs([(name, content)])
    return found.problem if isinstance(found, InputError) else body_of(found.read())


def mined(folder, name, content):
    (folder / name).write_bytes(content)
    return "\n".join(passage.text for passage in read_passages(*corpus_files([folder / name])))


@pytest.mark.parametrize("codec", CODECS)
def test_every_reader_reads_accents_and_pounds(codec, tmp_path):
    text, record = SENTENCE.encode(codec), json.dumps({"text": SENTENCE}, ensure_ascii=False).encode(codec)
    (item,) = read_items(f"id\ttext\n1\t{SENTENCE} ____\n".encode(codec), "items.tsv")
    responses = f"participant,item,marker\n{SENTENCE},1,after\n".encode(codec)
    read = {
        "text": imported("a.txt", text),
        "CSV": imported("a.csv", f"id,text\na,{SENTENCE}\n".encode(codec)),
        "JSON lines": imported("a.jsonl", record),
        "TimeML": imported("a.tml", f"<TimeML><TEXT>{SENTENCE}</TEXT></TimeML>".encode(codec)),
        "items": item.text.rstrip("_ "),
        "responses": read_responses(responses, "r.csv", [Item("1", "", None, 2)]).participants[0].name,
        "mined text": mined(tmp_path, "a.txt", text),
        "mined JSON lines": mined(tmp_path, "a.jsonl", record),
        "mined archive": mined(tmp_path, "a.tgz", tarred({"a.txt": text})),
    }
    assert read == dict.fromkeys(read, SENTENCE)


@pytest.mark.parametrize("codec", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["£", "£5", "café", "Zoë’s £5", "“Go”—he said…", "id,text\n1,£\n"])
def test_a_few_characters_are_enough(text, codec):
    assert to_text(text.encode(codec)) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff+")))
def test_valid_utf_8_is_never_taken_for_another_encoding(text):
    assert to_text(text.encode()) == text


@pytest.mark.parametrize("codec", ["cp1252", "utf-8"])
@pytest.mark.parametrize("before", [BLOCK - 2, BLOCK - 1, BLOCK, 40 * BLOCK])
def test_the_first_accent_may_come_late_or_between_two_blocks(before, codec):
    text = "a" * before + "’s fee was £5."
    content = text.encode(codec)
    assert "".join(read_lines(io.BytesIO(content), BLOCK)) == text
    with text_file("a.txt", lambda: io.BytesIO(content)).open() as stream:
        assert stream.read() == text


def test_a_byte_that_windows_1252_lacks_spoils_only_itself():
    assert to_text(b"Zo\xeb\x92s \x81") == "Zoë’s \ufffd"
    assert imported("a.txt", b"Zo\xeb\x92s\x81fee") == "Zoë’s fee"
    assert parse(b"<TimeML>Zo\xeb \x81</TimeML>").text == "Zoë \x81"


def test_a_byte_order_mark_outweighs_a_stray_byte():
    assert imported("a.txt", codecs.BOM_UTF8 + "Zoë’s".encode() + b"\xa0fee") == "Zoë’s fee"


def test_utf_16_that_is_cut_short_is_refused():
    assert "not valid UTF-16" in imported("a.txt", SENTENCE.encode("utf-16")[:-1])


def test_a_corpus_is_never_whole_in_memory(tmp_path):
    (tmp_path / "a.txt").write_bytes(f"{SENTENCE * 100}\n\n".encode("cp1252") * 4000)
    tracemalloc.start()
    passages = read_passages(*corpus_files([tmp_path]))
    sentences = sum(passage.text.count(SENTENCE) for passage in passages)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sentences == 400_000
    assert peak < (tmp_path / "a.txt").stat().st_size / 5
