import pytest

from annotator.errors import ModelError
from annotator.model_cache import VectorStore, keeping_readings
from annotator.nlp import install
from annotator.nlp.parsing import parse_sentences, parse_text
from annotator.nlp.verbs import verb_group


def test_offsets_survive_line_breaks_emoji_and_words_run_together():
    text = "😀 The firm saidtoday\r\n   it will close."
    (sentence,) = parse_text(text, [(0, len(text))], [text.index("today")])
    assert [token.text for token in sentence] == [
        "😀",
        "The",
        "firm",
        "said",
        "today",
        "it",
        "will",
        "close",
        ".",
    ]
    assert all(text[token.start : token.end] == token.text for token in sentence)
    assert sum(token.head is None for token in sentence) == 1


@pytest.mark.parametrize(
    ("sentence", "verb", "expected"),
    [
        ("They had not been paid.", "paid", ("past", "perfective", "passive", "negative")),
        ("She will be leaving soon.", "leaving", ("future", "progressive", "active", "affirmative")),
        ("He has eaten and gone home.", "gone", ("present", "perfective", "active", "affirmative")),
        ("We want to go.", "go", ("infinitive", "imperfective", "active", "affirmative")),
    ],
)
def test_verb_groups(sentence, verb, expected):
    group = verb_group(next(token for token in parse_sentences([sentence])[0] if token.text == verb))
    assert (group.tense, group.aspect, group.voice, group.polarity) == expected


def test_a_download_with_the_wrong_hash_is_refused_with_advice(monkeypatch, tmp_path):
    async def tampered(folder):
        (folder / "model.conda").write_bytes(b"something else")
        return folder / "model.conda"

    monkeypatch.setattr(install, "_download", tampered)
    with pytest.raises(ModelError, match=r"SHA-256.*spacy download en_core_web_sm"):
        install._fetch(tmp_path / "pipeline")
    assert not list(tmp_path.iterdir())


def test_a_stored_parse_is_the_same_and_holds_no_word(tmp_path, monkeypatch):
    text = "Ada said  that İstanbul's\nmice were gone. It rained."
    store = VectorStore(tmp_path)
    monkeypatch.setattr("annotator.nlp.stored_parses.shared_store", lambda: store)

    def parsed(text, spans):
        with keeping_readings():
            return [
                [
                    (own.start, own.text, own.lemma, own.tag, own.dep, [*map(repr, own.children)])
                    for own in sentence
                ]
                for sentence in parse_text(text, spans)
            ]

    first = parsed(text, [(0, 41), (42, 52)])
    (entry,) = tmp_path.iterdir()
    assert not any(word in entry.read_bytes().lower() for word in (b"ada", b"said", b"rain"))
    with monkeypatch.context() as patch:
        patch.setattr("annotator.nlp.parsing._parse", None)
        assert parsed(text, [(0, 41), (42, 52)]) == first
    assert parsed(f" {text}", [(1, 42), (43, 53)])[0][0][:2] == (1, "Ada")
    entry.write_bytes(entry.read_bytes()[:-5])
    assert parsed(text, [(0, 41), (42, 52)]) == first
