"""A document from a sentence or two, with its [events] in brackets and its {years} in braces."""

import re
from itertools import count

from tests.support.documents import parse

_DATE = '<DCT><TIMEX3 tid="t0" type="DATE" value="2024-05-02" functionInDocument="CREATION_TIME">2 May</TIMEX3></DCT>'


def marked(text, *, dated=True, tail=""):
    """The events are ei1, ei2 and so on, the years are t1, t2 and so on, and the document's date is t0."""
    events, times = count(1), count(1)
    text = re.sub(r"\[(.+?)]", lambda found: f'<EVENT eid="e{next(events)}">{found[1]}</EVENT>', text)
    text = re.sub(
        r"\{(.+?)}",
        lambda found: f'<TIMEX3 tid="t{next(times)}" type="DATE" value="{found[1]}">{found[1]}</TIMEX3>',
        text,
    )
    instances = "".join(f'<MAKEINSTANCE eventID="e{n}" eiid="ei{n}"/>' for n in range(1, next(events)))
    return parse(f"<TimeML>{_DATE if dated else ''}\n<TEXT>\n{text}\n</TEXT>{instances}{tail}</TimeML>")
