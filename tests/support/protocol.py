"""A browser tab's side of the protocol, without a browser."""

import json
import uuid

from annotator.protocol import messages


class Tab:
    """A tab that shows one log of one document. All that it sends and gets goes through JSON."""

    def __init__(self, access, number, owner=None):
        self.access, self.number, self.owner = access, number, access.permit(number, owner).owner
        self.id, self.seen = uuid.uuid4().hex, 0

    def record(self, action, **fields):
        """Make a request as the outbox holds it."""
        address = {"document": self.number, "log": self.owner, "tab": self.id, "seen": self.seen, "at": 1}
        return {"id": uuid.uuid4().hex, "action": action, **address, **fields}

    def answer(self, claim, **fields):
        source, relation, target = claim.split()
        return self.record("answer", source=source, relation=relation, target=target, **fields)

    def send(self, *records, **message):
        message = {"document": self.number, "requests": records, **message}
        return _through_json(messages.receive(self.access, _through_json(message)))

    def exchange(self, *records, **message):
        """Send requests and get the whole reply, as a browser does."""
        address = {"workspace": self.access.outbox, "document": self.number, "log": self.owner}
        return _through_json(
            messages.exchange(self.access, _through_json(address | {"requests": records} | message))
        )

    def codes(self, *records):
        """Send requests, and return the code of each receipt."""
        outcome = self.send(*records)
        assert outcome["error"] is None
        return [receipt["code"] for receipt in outcome["receipts"]]

    def look(self, held=None, **view):
        message = {"view": view, "held": held}
        reply = _through_json(messages.reply(self.access, self.number, self.owner, message))
        self.seen = reply["revision"]
        return reply

    def claims(self):
        rows = self.look(panel="links")["links"]["rows"]
        return sorted(f"{row['source']} {row['relation']} {row['target']}" for row in rows)


def _through_json(value):
    return json.loads(json.dumps(value))
