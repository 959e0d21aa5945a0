"""TimeML that goes through JSON lines or brat comes back with the same text, spans, attributes and links."""

import json
import tempfile
from collections import Counter
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.formats.output.choice import OutputFormat
from annotator.formats.schemes import preset
from annotator.formats.sources import find_files, read_all
from annotator.formats.timeml.finished import is_marked_finished
from annotator.formats.timeml.provenance import to_comment
from annotator.formats.walking import PassedOver
from annotator.timeml.labels import REL_TYPES
from annotator.timeml.links import Link, Origin
from annotator.timeml.scheme import LINKS_ONLY
from annotator.timeml.signals import signal_of
from annotator.timeml.subordination import other_elements, other_links
from annotator.workflows.converting import write_documents
from tests.support.documents import parse, story, tlink

FORMATS = ("jsonl", "brat")
_ENDS = ("ID", "Instance", "ToTime")


def documents_in(folder):
    found = [result for result in read_all(find_files([folder])) if not isinstance(result, PassedOver)]
    return {source.name: document for source, document in found}


def further(element):
    """Return a link's attributes other than its ends, its relation and its signal."""
    names = (
        name for name in element.attributes if not name.endswith(_ENDS) and name not in ("relType", "text")
    )
    return tuple(sorted((name, element.attributes[name]) for name in names))


def essence(document):
    """Describe a document without the code that writes it. Offsets count from the start of its story."""
    start, date = document.body[0], document.creation_time
    titles = [document.text[title.start : title.end].strip() for title in document.markup.named("TITLE")]
    spans = {
        key: (
            span.kind,
            date.text
            if date and key == date.id
            else (span.start - start, document.text[span.start : span.end]),
            {name: value for name, value in span.attributes.items() if name not in ("eiid", "eventID")},
            span.origin,
            span.computed,
        )
        for key, span in document.markables.items()
    }
    links = Counter(
        (link, signal_of(document, key, link), further(document.link_elements[key]))
        for key, link in document.links.items()
    )
    elements = other_elements(document)
    return {
        "text": document.text[slice(*document.body)],
        "header": ([*filter(None, titles)], date and date.id, is_marked_finished(document.markup)),
        "spans": spans,
        "links": links,
        "others": Counter((link.claim, further(elements[link.key])) for link in other_links(document)),
    }


@pytest.fixture(scope="module")
def tbaq(data):
    return documents_in(data / "timeml" / "tbaq-cleaned")


@pytest.mark.parametrize("to", FORMATS)
def test_all_of_tbaq_cleaned_comes_back(run, data, tbaq, tmp_path, to):
    assert run("convert", data / "timeml" / "tbaq-cleaned", "--to", to, "--out", tmp_path / to).code == 0
    result = run("convert", tmp_path / to, "--out", tmp_path / "back", "--json")
    assert (result.code, result.json()["documents"], result.json()["not_carried_over"]) == (0, 256, [])
    back = documents_in(tmp_path / "back")
    assert back.keys() == tbaq.keys()
    for name, document in tbaq.items():
        assert essence(back[name]) == essence(document), name


def there_and_back(document, to):
    with tempfile.TemporaryDirectory() as folder:
        write_documents([document], Path(folder), OutputFormat(to), LINKS_ONLY)
        return documents_in(Path(folder))[document.name]


_EMOJI = ["😀", "👩\u200d👩\u200d👧", "\U0001d4b3"]
_PIECES = [
    "left",
    "café",
    "e\u0301",
    *_EMOJI,
    " ",
    "\r\n",
    "\n",
    "\r",
    "\t",
    "\u2028",
    ". ",
    "<&>",
    '"',
    "\\",
]
words = st.lists(st.sampled_from(_PIECES), max_size=4).map("".join)
_ORIGINS = [
    "",
    ' origin="USER"',
    ' origin="tlinker:person"',
    ' origin="tlinker:accepted model=a%20b confidence=0.87"',
]


@st.composite
def stories(draw):
    """Make a TimeML file whose words are awkward, with spans of each kind and links of each origin."""
    date = draw(
        st.sampled_from(['type="DATE" value="2024-05-02"', 'type="TIME" value="2024-05-02T10:00"', ""])
    )
    mentions, signals, text, tail = ["t0"] if date else [], [""], [], []
    for number, kind in enumerate(
        draw(st.lists(st.sampled_from(["EVENT", "TIMEX3", "SIGNAL"]), max_size=6)), 1
    ):
        free = quoteattr(draw(words))
        attributes = {
            "EVENT": f'eid="e{number}" class="STATE"',
            "TIMEX3": f'tid="t{number}" type="SET" value="P1D" quant={free}',
            "SIGNAL": f'sid="s{number}"',
        }[kind]
        before, inside = (escape(draw(words), {"\r": "&#13;"}) for _ in range(2))
        text.append(f"{before}<{kind} {attributes}>{inside or 'x'}</{kind}>")
        if kind == "EVENT":
            for instance in (f"ei{number}", f"ei{number}0")[: draw(st.integers(1, 2))]:
                mentions.append(instance)
                tail.append(
                    f'<MAKEINSTANCE eventID="e{number}" eiid="{instance}" tense="PAST" modality={free}/>'
                )
        else:
            (mentions if kind == "TIMEX3" else signals).append(
                f"t{number}" if kind == "TIMEX3" else f"s{number}"
            )
    for number in range(draw(st.integers(0, 4)) if len(mentions) > 1 else 0):
        source, target = draw(st.permutations(mentions))[:2]
        relation, signal = draw(st.sampled_from([*REL_TYPES])), draw(st.sampled_from(signals))
        extra = draw(st.sampled_from(_ORIGINS)) + (signal and f' signalID="{signal}"')
        tail.append(tlink(f"{source} {relation} {target}", number + 1, extra))
    header = date and f'<DCT><TIMEX3 tid="t0" {date} functionInDocument="CREATION_TIME">2 May</TIMEX3></DCT>'
    lines = ["<TimeML>", header, f"<TEXT>{''.join(text)}Done.</TEXT>", *tail, "</TimeML>"]
    return draw(st.sampled_from(["\n", "\r\n"])).join(lines)


@pytest.mark.parametrize("to", FORMATS)
@settings(max_examples=60, deadline=None)
@given(content=stories())
def test_generated_stories_with_emoji_and_crlf_come_back(to, content):
    document = parse(content)
    assert essence(there_and_back(document, to)) == essence(document)


@pytest.mark.parametrize("to", FORMATS)
def test_all_that_tlinker_adds_comes_back(to):
    answers = ("ei1 NO_RELATION ei2", "ei2 CANNOT_TELL ei3", "ei3 bruce:before ei4", "ei4 allen:overlaps ei5")
    tail = [
        *(to_comment(Link(*answer.split(), Origin.PERSON)) for answer in answers),
        tlink("ei1 BEFORE t0", 1, ' origin="tlinker:proposed model=mine confidence=0.60"'),
        tlink("ei2 BEFORE t0", 2, ' origin="tlinker:inferred"'),
        '<!-- tlinker-spans {"proposed": ["ei1"], "bulk": ["ei2"]} -->',
        '<!-- tlinker-attributes {"ei2": {"axis": "negated"}} -->',
        "<!-- tlinker-finished -->",
    ]
    document = parse(story(tail="\n".join(tail)).replace("<TEXT>", "<TITLE>Rain</TITLE><TEXT>"))
    assert essence(there_and_back(document, to)) == essence(document)


@pytest.mark.parametrize("to", FORMATS)
@pytest.mark.parametrize("name", ["matres", "dense", "thyme"])
def test_a_schemes_labels_keep_their_meaning(run, tmp_path, to, name):
    labels = [choice.label for choice in preset(name).choices]
    tail = "\n".join(to_comment(Link("ei1", label, "ei2", Origin.PERSON)) for label in labels)
    (tmp_path / "story.tml").write_text(story(tail=tail), "utf-8")
    run("convert", tmp_path / "story.tml", "--scheme", name, "--to", to, "--out", tmp_path / to)
    run("convert", tmp_path / to, "--scheme", name, "--out", tmp_path / "back")
    assert [link.relation for link in documents_in(tmp_path / "back")["story.tml"].links.values()] == labels


def test_a_proposal_that_someone_relabels_in_brat_is_no_longer_the_models(run, tmp_path):
    proposed = tlink("ei1 BEFORE ei2", 1, ' origin="tlinker:proposed model=mine confidence=0.60"')
    (tmp_path / "story.tml").write_text(story(tail=proposed), "utf-8")
    run("convert", tmp_path / "story.tml", "--to", "brat", "--out", tmp_path / "brat")
    ann = tmp_path / "brat" / "story.ann"
    ann.write_bytes(ann.read_bytes().replace(b"\tBEFORE Arg1", b"\tAFTER Arg1"))
    run("convert", ann.parent, "--to", "jsonl", "--out", tmp_path)
    (link,) = json.loads((tmp_path / "documents.jsonl").read_bytes())["links"]
    assert (link["relation"], link["origin"], "model" in link) == ("AFTER", "file", False)
