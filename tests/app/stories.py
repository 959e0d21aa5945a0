"""Documents for the app's tests."""

from annotator.resources import SAMPLE_CORPUS

UNLINKED = (SAMPLE_CORPUS / "timebank" / "ferry-strike.tml").read_bytes()
LONG_UNLINKED = (SAMPLE_CORPUS / "timebank" / "coalition-collapse.tml").read_bytes()
CHAIN = b"""<TimeML><DCT><TIMEX3 tid="t0" type="DATE" value="2024-05-02"
functionInDocument="CREATION_TIME">2024-05-02</TIMEX3></DCT>
<TEXT>Ada <EVENT eid="e1" class="OCCURRENCE">packed</EVENT> a trunk.
Then she <EVENT eid="e2" class="OCCURRENCE">left</EVENT> town.
She <EVENT eid="e3" class="OCCURRENCE">arrived</EVENT> late and <EVENT eid="e4" class="OCCURRENCE">slept</EVENT>.</TEXT>
<MAKEINSTANCE eventID="e1" eiid="ei1"/><MAKEINSTANCE eventID="e2" eiid="ei2"/>
<MAKEINSTANCE eventID="e3" eiid="ei3"/><MAKEINSTANCE eventID="e4" eiid="ei4"/>
<TLINK lid="l1" relType="BEFORE" eventInstanceID="ei1" relatedToEventInstance="ei2"/>
<TLINK lid="l2" relType="BEFORE" eventInstanceID="ei2" relatedToEventInstance="ei3"/>
</TimeML>"""
CHAIN_LINKS = {("ei1", "BEFORE", "ei2"), ("ei2", "BEFORE", "ei3")}
