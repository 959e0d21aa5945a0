"""A line of predictions, as another model's script would write it. The story is model-written."""

import json

from tests.support.documents import WORDS

TEXT = " ".join(f"The café {word}." for word in WORDS)
CYCLE = ("ei3 BEFORE ei1 0.6", "ei1 BEFORE ei2 0.9", "ei2 BEFORE ei3 0.8")


def predictions(*claims, model="mine", name="story"):
    """Each claim is a link and its confidence, such as "ei1 BEFORE ei2 0.9"."""
    starts = [TEXT.index(word) for word in WORDS]
    spans = [
        {"id": f"ei{number}", "type": "EVENT", "start": start, "end": start + len(word)}
        for number, (start, word) in enumerate(zip(starts, WORDS, strict=True), 1)
    ]
    links = [
        {"source": source, "relation": relation, "target": target, "confidence": float(sure), "model": model}
        for source, relation, target, sure in map(str.split, claims)
    ]
    return json.dumps({"id": name, "text": TEXT, "date": "2024-05-02", "spans": spans, "links": links})
