"""A small reader of E3C's English case reports (Magnini et al., CC BY-NC), which are XMI files."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, parse
from xml.sax.saxutils import escape, quoteattr

from annotator.formats.timeml.reader import read_document
from annotator.timeml.document import Document
from annotator.timeml.links import Link, Origin

_ID = "{http://www.omg.org/XMI}id"
_TIME_TYPES = ("DATE", "TIME", "DURATION", "SET")


@dataclass(frozen=True, eq=False)
class CaseReport:
    """A case report is a document with events and times, and its links in THYME's labels."""

    document: Document
    claims: list[tuple[str, str, str]]
    """Each has a source, a label's name and a target."""

    def links(self, labels: Mapping[str, str]) -> dict[str, Link]:
        """Return the links whose names are in `labels`, each with the label given there."""
        return {
            str(at): Link(source, labels[name], target, Origin.PERSON)
            for at, (source, name, target) in enumerate(self.claims)
            if name in labels
        }


def read_case_report(path: Path) -> CaseReport:
    """Read one file. A span that overlaps an earlier one is left out with its links. The events have no class."""
    elements: dict[str, list[Element]] = {}
    for element in parse(path).getroot():
        elements.setdefault(element.tag.rpartition("}")[2], []).append(element)
    text, day = elements["Sofa"][0].attrib["sofaString"], elements["METADATA"][0].get("docTime", "")
    spans = sorted(
        [*elements["EVENT"], *elements.get("TIMEX3", ())], key=lambda span: int(span.attrib["begin"])
    )
    ids: dict[str, str] = {}
    body, instances, done = [], [], 0
    for span in spans:
        start, end, number = int(span.attrib["begin"]), int(span.attrib["end"]), span.attrib[_ID]
        if start < done or start == end:
            continue
        body.append(escape(text[done:start]))
        words, done = escape(text[start:end]), end
        if span.tag.endswith("EVENT"):
            ids[number] = f"ei{number}"
            body.append(f'<EVENT eid="e{number}">{words}</EVENT>')
            instances.append(f'<MAKEINSTANCE eventID="e{number}" eiid="ei{number}"/>')
        else:
            ids[number] = f"t{number}"
            kind = own if (own := span.get("timex3Class")) in _TIME_TYPES else "DATE"
            value = quoteattr(span.get("value", "").replace("_", "X"))
            body.append(f'<TIMEX3 tid="t{number}" type="{kind}" value={value}>{words}</TIMEX3>')
    date = f'<DCT><TIMEX3 tid="t0" type="DATE" value="{day}" functionInDocument="CREATION_TIME">{day}</TIMEX3></DCT>'
    timeml = (
        f"<TimeML>{date if re.fullmatch(r'[0-9-]{4,10}', day) else ''}\n"
        f"<TEXT>{''.join(body)}{escape(text[done:])}</TEXT>{''.join(instances)}</TimeML>"
    )
    slots = {
        slot.attrib[_ID]: slot
        for name in ("EVENTTLINKLink", "TIMEX3TimexLinkLink")
        for slot in elements.get(name, ())
    }
    claims = [
        (ids[span.attrib[_ID]], slot.get("role", ""), ids[slot.attrib["target"]])
        for span in spans
        for slot in map(slots.__getitem__, span.get("TLINK", span.get("timexLink", "")).split())
        if span.attrib[_ID] in ids and slot.get("target") in ids.keys() - {span.attrib[_ID]}
    ]
    return CaseReport(read_document(timeml.encode(), f"{path.stem}.tml"), claims)
