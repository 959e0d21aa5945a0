from annotator.formats.timeml.reader import read_document
from annotator.protocol.text_view import document_view
from annotator.timeml.scheme import LINKS_ONLY
from tests.app.stories import UNLINKED


def pieces(text, instances=("e1",)):
    declared = "".join(
        f'<MAKEINSTANCE eventID="{instance}" eiid="ei{at}"/>' for at, instance in enumerate(instances, 1)
    )
    view = document_view(
        read_document(f"<TimeML><TEXT>{text}</TEXT>{declared}</TimeML>".encode(), "story"), LINKS_ONLY
    )
    return [piece for sentence in view["sentences"] for piece in sentence["pieces"]]


def test_the_text_is_cut_at_a_mention_even_after_an_astral_character():
    assert pieces('🚢 It\n  <EVENT eid="e1">sank</EVENT>.') == [
        ("🚢 It\n  ", None),
        ("sank", "ei1"),
        (".", None),
    ]


def test_a_second_instance_gets_a_tag_after_its_word():
    assert pieces('It <EVENT eid="e1">rang</EVENT> twice.', ["e1", "e1"])[1:3] == [
        ("rang", "ei1"),
        ("", "ei2"),
    ]


def test_an_empty_event_gets_a_tag():
    assert ("", "ei1") in pieces('I do not <EVENT eid="e1"/> either.')


def test_a_nested_event_keeps_its_own_words():
    nested = pieces('They <EVENT eid="e1">took <EVENT eid="e2">part</EVENT></EVENT>.', ["e1", "e2"])
    assert nested[1:3] == [("took ", "ei1"), ("part", "ei2")]


def test_a_document_with_no_text_has_a_view():
    assert pieces("", []) == []


def test_every_word_is_shown_and_every_mention_is_in_its_sentence():
    document = read_document(UNLINKED, "story")
    view = document_view(document, LINKS_ONLY)
    shown = "".join(
        sentence["gap"] + "".join(text for text, _ in sentence["pieces"]) for sentence in view["sentences"]
    )
    assert shown == document.text.rstrip()
    for mention in view["mentions"]:
        assert mention["id"] in [owner for _, owner in view["sentences"][mention["sentence"]]["pieces"]]
