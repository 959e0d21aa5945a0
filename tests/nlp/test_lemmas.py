"""Remembering lemmas changes none of them."""

from annotator.nlp.parsing import parse_sentences, pipeline
from benchmarks.support import documents_in

# Model-written.
SPECIAL = [
    "Let's go, we're gonna win.",
    "It ain't so, and there were  two.",
    "The dog's let, na gon 's ta got.",
]


def test_the_lemmas_and_tags_are_those_of_the_whole_pipeline(data):
    documents = documents_in(data / "timeml" / "aquaint-1.0" / "N16")[:4]
    texts = [" ".join(own.text[slice(*span)].split()) for own in documents for span in own.sentences]
    texts = [*SPECIAL, *filter(None, texts), *SPECIAL]
    assert len(texts) > 60
    for ours, text in zip(parse_sentences(texts), texts, strict=True):
        doc = pipeline().make_doc(text)
        for word in doc:
            word.is_sent_start = word.i == 0
        theirs = [(word.lemma_.lower(), word.tag_, word.dep_) for word in pipeline()(doc)]
        assert [(token.lemma, token.tag, token.dep) for token in ours] == theirs
