"""Small corpora that follow a convention of their own, for the tests of retraining."""

from annotator.formats.timeml.writer import write_document
from annotator.timeml.links import Link, Origin
from tests.support.documents import DECLARATION, parse

_SUBJECTS = "harbour museum bakery airport library factory school theatre market clinic".split()
_VERBS = "opened closed flooded expanded moved reopened".split()
_DAYS = "Monday Tuesday Wednesday Thursday Friday".split()


def report(number):
    """A different text for each number: ei1 on t1, ei2 "said", and the date t0."""
    subject, verb, day = _SUBJECTS[number % 10], _VERBS[number % 6], number % 5
    return parse(
        f'{DECLARATION}<TimeML><DCT><TIMEX3 tid="t0" type="DATE" value="2024-05-11" '
        'functionInDocument="CREATION_TIME">11 May</TIMEX3></DCT>\n'
        f'<TEXT>The {subject} <EVENT eid="e1" class="OCCURRENCE">{verb}</EVENT> on '
        f'<TIMEX3 tid="t1" type="DATE" value="2024-05-{6 + day:02}">{_DAYS[day]}</TIMEX3>, '
        f'{number + 2} officials <EVENT eid="e2" class="REPORTING">said</EVENT>.</TEXT>\n'
        '<MAKEINSTANCE eventID="e1" eiid="ei1"/><MAKEINSTANCE eventID="e2" eiid="ei2"/>\n</TimeML>\n'
    )


def links(*claims, origin=Origin.PERSON):
    return {claim: Link(*claim.split(), origin) for claim in claims}


def write_corpus(folder, numbers, given):
    """`given` is each document's links, or a function from the document to them."""
    folder.mkdir(exist_ok=True)
    for number in numbers:
        document = report(number)
        content = write_document(document, given(document) if callable(given) else given)
        (folder / f"report-{number}.tml").write_bytes(content)
    return folder


REJECTIONS = links("ei1 NO_RELATION ei2", "ei2 NO_RELATION t0", "ei1 NO_RELATION t0", "ei1 NO_RELATION t1")
"""A project that answers like this teaches a round to propose very little."""
