"""A proposal carries the marked signal that its reason quotes, all the way into the file."""

import pytest

from annotator.access import Access
from annotator.correction.editor import Editor
from annotator.proposals.registry import load_estimator
from annotator.relations.analysis import Analysis
from annotator.timeml.signals import signal_of
from annotator.workspace.store import Workspace
from tests.support.documents import parse, store
from tests.support.protocol import Tab

pytestmark = pytest.mark.slow

STORY = """<TimeML>
<DCT><TIMEX3 tid="t0" type="DATE" value="2024-05-02" functionInDocument="CREATION_TIME">2 May</TIMEX3></DCT>
<TEXT>
<SIGNAL sid="s1">After</SIGNAL> lunch, the crew <EVENT eid="e1" class="OCCURRENCE">left</EVENT>
<SIGNAL sid="s2">shortly after</SIGNAL> the storm <EVENT eid="e2" class="OCCURRENCE">passed</EVENT>.
The ferry <EVENT eid="e3" class="OCCURRENCE">docked</EVENT> <SIGNAL sid="s3">on</SIGNAL>
<TIMEX3 tid="t1" type="DATE" value="2024-04-29">Monday</TIMEX3>.
Prices <EVENT eid="e4" class="OCCURRENCE">rose</EVENT> before the bank <EVENT eid="e5" class="OCCURRENCE">acted</EVENT>.
</TEXT>
{}
</TimeML>
""".format(
    "\n".join(f'<MAKEINSTANCE eventID="e{n}" eiid="ei{n}" tense="PAST" aspect="NONE"/>' for n in range(1, 6))
)
CITED = {("ei1", "ei2"): "s2", ("ei3", "t1"): "s3"}


def cited(content):
    document = parse(content)
    assert any(link.pair == ("ei4", "ei5") for link in document.links.values())
    found = {link.pair: signal_of(document, key, link) for key, link in document.links.items()}
    return {pair: signal for pair, signal in found.items() if signal}


def test_the_marker_model_cites_an_overt_marker():
    estimates = load_estimator("markers").estimate(Analysis(parse(STORY)))
    assert {(said.source, said.target): said.signal for said in estimates} == {
        ("ei1", "ei2"): "s2",
        ("ei4", "ei5"): None,
    }


def test_annotate_writes_the_signal_but_leaves_one_that_the_file_gives(run, tmp_path):
    (tmp_path / "story.tml").write_text(STORY)
    assert run("annotate", tmp_path / "story.tml", "--model", "linear", "--out", tmp_path / "all").code == 0
    content = (tmp_path / "all" / "story.tml").read_text()
    assert cited(content) == CITED
    blanks = "".join(
        f'<TLINK lid="l{n}" relType="NONE" eventInstanceID="{source}" {rest}/>'
        for n, (source, rest) in enumerate(
            [
                ("ei1", 'relatedToEventInstance="ei2" signalID="s1"'),
                ("ei3", 'relatedToTime="t1"'),
                ("ei4", 'relatedToEventInstance="ei5"'),
            ]
        )
    )
    (tmp_path / "story.tml").write_text(STORY.replace("</TimeML>", f"{blanks}</TimeML>"))
    options = "--model", "linear", "--given-pairs", "--out", tmp_path / "given"
    assert run("annotate", tmp_path / "story.tml", *options).code == 0
    assert cited((tmp_path / "given" / "story.tml").read_text()) == CITED | {("ei1", "ei2"): "s1"}


@pytest.mark.parametrize("in_bulk", [False, True])
def test_accepting_a_proposal_fills_in_its_signal(tmp_path, in_bulk):
    workspace = Workspace(tmp_path)
    workspace.change_settings(model="linear")
    editor, number = Editor(workspace), store(workspace, STORY)
    editor.review(number, wait=True)
    tab = Tab(Access(editor, None, local=True), number)
    fields = ("source", "relation", "target", "signal")
    answers = [
        tab.record("answer", proposed=question["relation"], **{name: question[name] for name in fields})
        for question in tab.look()["questions"]
    ]
    assert not any(tab.codes(*([tab.record("accept-all")] if in_bulk else answers)))
    assert cited(tab.access.export(number).timeml()) == CITED
