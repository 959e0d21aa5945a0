"""What annotations, other editions, markers and dates teach a network. None of this needs PyTorch."""

import json
import shutil
from datetime import date
from pathlib import Path

import numpy as np
import pytest

from annotator.errors import InputError
from annotator.formats.stories import Story
from annotator.formats.timeml.plain import as_timeml
from annotator.formats.timeml.reader import read_document
from annotator.markers.extraction import extract_from_text
from annotator.markers.lexicon import Lexicon
from annotator.neural.tasks import Output
from annotator.relations.analysis import Analysis
from annotator.relations.examples import Lesson
from annotator.relations.features import PairFeatures
from annotator.relations.pair_model import DocumentPairs
from annotator.tagging.lessons import SpanLesson
from annotator.tagging.words import parse_body
from annotator.timeml.links import Link
from annotator.timeml.markables import Kind
from annotator.tuning.annotated import Annotated, annotated_sample
from annotator.tuning.editions import moved_links, with_signals
from annotator.tuning.excerpts import choose_stories
from annotator.tuning.free_labels import free_samples, from_dates, from_markers
from annotator.tuning.samples import Sample, Vocabulary

pytestmark = pytest.mark.slow


def document(text, *links):
    """An event is written like {1:left}."""
    for number in range(1, 10):
        text = text.replace(f"{{{number}:", f'<EVENT eid="e{number}" eiid="ei{number}" class="OCCURRENCE">')
    tlinks = "".join(
        '<TLINK eventInstanceID="{}" relType="{}" relatedToEventInstance="{}"/>'.format(*link.split())
        for link in links
    )
    return read_document(
        f"<TimeML><TEXT>{text.replace('}', '</EVENT>')}</TEXT>{tlinks}</TimeML>".encode(), "a.tml"
    )


def sample_of(story, timelines=()):
    analysis = Analysis(story)
    annotated = Annotated(Lesson(analysis, {}), SpanLesson(story, parse_body(story)), timelines)
    return annotated_sample(
        annotated, DocumentPairs(PairFeatures(analysis, Lexicon({}, {}, {}))), Vocabulary()
    )


def taught(sample, output):
    """Return the labels that have any weight, under the words that they are about."""
    spans = sample.words[:, None] if output.is_about_words else sample.mentions[sample.ends]
    return {
        " ".join(sample.text[start:end] for start, end in own): {
            output.labels[at] for at in np.flatnonzero(row)
        }
        for own, row in zip(spans, sample.targets[output], strict=True)
        if row.any()
    }


STORY = "The dam {1:burst}. Farmers {2:fled}. The {3:collapse} {4:ruined} them."


def test_links_teach_labels_choices_what_follows_and_which_events_are_one():
    sample = sample_of(document(STORY, "ei2 AFTER ei1", "ei3 IDENTITY ei1"))
    assert taught(sample, Output.FILES) == {"burst fled": {"BEFORE"}, "burst collapse": {"IDENTITY"}}
    assert taught(sample, Output.FOLLOWS)["fled collapse"] == {"AFTER"}
    choices = taught(sample, Output.CHOICE)
    assert [choices[f"fled {word}"] for word in ("collapse", "ruined")] == [{"implied"}, {"unlinked"}]
    assert [pair for pair, labels in taught(sample, Output.SAME).items() if "yes" in labels] == [
        "burst collapse"
    ]
    assert [taught(sample, Output.EXTENTS)[word] for word in ("dam", "collapse")] == [{"no"}, {"yes"}]
    assert Output.SIGNALS not in sample.targets


def test_two_annotators_of_a_timeline_both_count():
    sample = sample_of(document(STORY), [[Link("ei4", "AFTER", "ei1")], [Link("ei1", "OVERLAP", "ei4")]])
    assert taught(sample, Output.TIMELINE) == {"burst ruined": {"BEFORE", "VAGUE"}}
    assert Output.CHOICE not in sample.targets
    assert taught(Sample.from_arrays(sample.to_arrays()), Output.TIMELINE) == taught(sample, Output.TIMELINE)


def test_links_and_signals_move_from_an_edition_with_other_ids_and_spacing():
    ours = document("Farmers {1:fled} after the dam {2:burst}.")
    theirs = document(
        "NEWS {5:Alert}\n Farmers {6:fled}  <SIGNAL sid='s1'>after</SIGNAL> the dam {7:burst} .",
        "ei6 AFTER ei7",
        "ei5 AFTER ei7",
    )
    assert moved_links(theirs, ours) == [Link("ei1", "AFTER", "ei2")]
    signals = (span for span in with_signals(theirs, ours).markables.values() if span.kind is Kind.SIGNAL)
    assert [ours.text[span.start : span.end] for span in signals] == ["after"]


def test_a_mined_pair_loses_its_marker_and_the_words_that_give_it_away():
    text = "The crew left shortly after the engine failed.\nBefore the band played, the mayor spoke."
    (sample,) = free_samples(from_markers(extract_from_text([("a", text)]), 10, 0), Vocabulary(), 0)
    assert {sample.text[start:end] for start, end in sample.sentences} == {
        "The crew left the engine failed.",
        "the band played, the mayor spoke.",
    }
    assert taught(sample, Output.FILES) == {"left failed": {"AFTER"}, "spoke played": {"BEFORE"}}


def test_two_dated_verbs_lose_their_dates():
    story = Story("It is old. The mill closed in 1931. It had opened in May 1870. It is red.")
    (sample,) = free_samples(from_dates([story]), Vocabulary(), 0)
    assert sample.text.split() == "The mill closed . It had opened .".split()
    assert taught(sample, Output.FILES) == {"closed opened": {"AFTER"}}


PARAGRAPH = "The harbour stayed shut for a week, and the boats lay idle. " * 8


def test_excerpts_have_their_dates_and_leave_out_headings_and_held_out_stories(tmp_path):
    records = [
        {"id": name, "text": f"Friday, January 4, 2019\nA heading\n{PARAGRAPH}"} for name in ("kept", "held")
    ]
    (tmp_path / "news.jsonl").write_text("\n".join(map(json.dumps, records)))
    (tmp_path / "dated.tml").write_bytes(as_timeml(Story(PARAGRAPH, "dated", date(2006, 5, 1))))
    for name, day in (("news.jsonl", date(2019, 1, 4)), ("dated.tml", date(2006, 5, 1))):
        (story,) = choose_stories(tmp_path / name, 1000, {"held"}, 0, print)
        assert (story.text, story.date) == (PARAGRAPH.strip(), day)
    assert len(choose_stories(tmp_path / "news.jsonl", 10, (), 0, print)) == 1


@pytest.mark.parametrize("packing", [None, "gztar", "zip"])
def test_teaching_text_can_be_a_folder_or_an_archive_of_timeml(tmp_path, packing):
    folder, notes = tmp_path / "silver", []
    folder.mkdir()
    (folder / "dated.tml").write_bytes(as_timeml(Story(PARAGRAPH, "dated", date(2006, 5, 1))))
    (folder / "picture.png").write_bytes(b"\x89PNG\0")
    path = Path(shutil.make_archive(str(folder), packing, folder)) if packing else folder
    (story,) = choose_stories(path, 1000, (), 0, notes.append)
    assert (story.text, story.date) == (PARAGRAPH.strip(), date(2006, 5, 1))
    assert not any("dated.tml" in note for note in notes)


def test_a_corpus_without_running_text_is_refused(tmp_path):
    (tmp_path / "table.txt").write_text("1 2 3\n")
    with pytest.raises(InputError, match="no running text"):
        choose_stories(tmp_path / "table.txt", 10, (), 0, print)
