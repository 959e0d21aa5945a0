"""A model-written story for searches, and short ways to search and mend a workspace."""

from annotator.corpus.queries import Query
from annotator.workflows.corpus.planning import Operation, Plan, fill_plan
from tests.support.documents import tlink

_STRIKE = """<TimeML>
<DCT><TIMEX3 tid="t0" type="DATE" value="2024-05-02" functionInDocument="CREATION_TIME">2 May</TIMEX3></DCT>
<TEXT>
The union <EVENT eid="e1" class="REPORTING">said</EVENT> that crews <EVENT eid="e2" class="OCCURRENCE">left</EVENT>
<SIGNAL sid="s1">after</SIGNAL> <TIMEX3 tid="t1" type="DATE" value="2024-W17">last week’s</TIMEX3>
<EVENT eid="e3" class="OCCURRENCE">talks</EVENT>. Ferries didn’t sail &amp; &lt;b&gt;nobody&lt;/b&gt; came.
Owners <EVENT eid="e4" class="REPORTING">say</EVENT> nothing.
</TEXT>
<MAKEINSTANCE eventID="e1" eiid="ei1" tense="PAST"/><MAKEINSTANCE eventID="e2" eiid="ei2" tense="PAST"/>
<MAKEINSTANCE eventID="e3" eiid="ei3" tense="NONE"/><MAKEINSTANCE eventID="e4" eiid="ei4" tense="PRESENT"/>
<SLINK lid="l90" relType="EVIDENTIAL" eventInstanceID="ei1" subordinatedEventInstance="ei2"/>
{}
</TimeML>"""


def strike(*further):
    claims = ("ei1 BEFORE t0", "ei3 IS_INCLUDED t1", "ei1 BEFORE ei4", *further)
    links = [tlink("ei2 AFTER ei3", 80, ' signalID="s1"'), *map(tlink, claims, range(1, 50))]
    return _STRIKE.format("\n".join(links))


def indexed(visitor):
    corpus = visitor.corpus()
    list(corpus.refresh()[1])
    return corpus


def in_words(hit):
    return " ".join(filter(None, [hit.source, hit.relation, hit.target]))


def find(visitor, **fields):
    corpus = indexed(visitor)
    described = corpus.read_hits(corpus.search(Query(**fields)).found())
    return [f"{at.version.whose}: {in_words(hit)}".removeprefix(": ") for at, hit in described]


def planned(visitor, *operation, **fields):
    corpus, plan = indexed(visitor), Plan(Operation(*operation))
    list(fill_plan(plan, corpus, corpus.search(Query(**fields)).found()))
    return plan
