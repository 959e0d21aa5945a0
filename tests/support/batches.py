"""Files that are imported only in part, or not at all. They are model-written."""

from tests.support.documents import story

SENTENCE = "The mill shut on Monday and reopened yesterday."
DATE = '<DCT><TIMEX3 tid="t0" type="DATE" value="2024-03-13">2024-03-13</TIMEX3></DCT>'
RAW = f"<TimeML>{DATE}<TEXT>{SENTENCE}</TEXT></TimeML>"
EVENTS_ONLY = RAW.replace("shut", '<EVENT eid="e1">shut</EVENT>')
TIMES_ONLY = RAW.replace("Monday", '<TIMEX3 tid="t1" type="DATE" value="2024-03-11">Monday</TIMEX3>')

IMPORTED = {
    "gold.tml": story().encode(),
    "pension-changes.txt": b"The fund closed on Friday.",
    "flood.txt": b"The river rose.",
    "labelled.jsonl": b'{"id": "thaw", "text": "The ice melted.", "spans": "melted"}',
}
REFUSED = {
    "empty.csv": (b"", "the file is empty"),
    "header.csv": (b"id,text\n", "no rows"),
    "quote.csv": (b'id,text\na,"It fell.\nb,It rose.\n', "runs on to line 3"),
    "alone.ann": (b"T1\tEvent 10 14\trose", "its text is missing"),
    "cut.jsonl": (b'{"text": "It', "not valid JSON"),
}
PASSED_OVER = {
    "sheet.xlsx": (b"PK\x03\x04", "Save it as CSV"),
    "story.docx": (b"PK\x03\x04", "Save it as plain text"),
    "annotation.conf": (b"[entities]", "brat's configuration"),
    "counts.csv": (b"file,events\ngold,5\n", "no column is called text"),
    "README.txt": (b"A corpus.", "a README"),
    ".DS_Store": (b"\0", "hidden"),
}
MIXED = IMPORTED | {name: content for name, (content, _) in (REFUSED | PASSED_OVER).items()}
