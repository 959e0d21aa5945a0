// These stand in for the browser and the server. The modules under test are the real ones.
import { receive } from "../../annotator/app/frontend/screen/replies.js";
import { Session } from "../../annotator/app/frontend/screen/session.js";

/** Like the browser's localStorage, this keeps each entry as a property. */
class Storage {
  setItem(key, value) {
    this[key] = value;
  }

  removeItem(key) {
    delete this[key];
  }
}

/** Give a test a new page, with empty storage and a clock that moves only when it is told to. */
export function openPage(test) {
  test.mock.timers.enable();
  globalThis.localStorage = new Storage();
}

/** A channel stands in for the network. It records the messages that are posted, and ends the last request. */
export class Channel {
  sent = [];

  constructor() {
    const channel = this;
    globalThis.XMLHttpRequest = class {
      open() {}
      setRequestHeader() {}
      send(body) {
        channel.sent.push(JSON.parse(body));
        channel.request = this;
      }
    };
  }

  answer(fields) {
    this.end(200, { receipts: [], error: null, ...fields });
  }

  end(status, response = null) {
    Object.assign(this.request, { status, response }).onloadend();
  }
}

export const mention = (id, start) => ({
  id,
  kind: "event",
  name: id,
  start,
  end: start + 3,
  sentence: 0,
  attributes: {},
});

export const proposal = (source, target) => ({
  kind: "proposal",
  source,
  target,
  relation: "BEFORE",
  confidence: 80,
  model: "linear",
});

/** Make the state of a document that has four events and two proposals. */
export function state(fields = {}) {
  return {
    revision: 0,
    progress: { links: 0, answered: 0, open: 2, finished: false },
    questions: [proposal("e1", "e2"), proposal("e3", "e4")],
    conflicts: [],
    settled: null,
    focus: null,
    span: null,
    team: null,
    shape: "first",
    stamp: "first",
    text: null,
    standing: {},
    estimating: false,
    ...fields,
  };
}

/** Open a tab on document 7. It has had no reply yet. */
export function openTab() {
  const mentions = ["e1", "e2", "e3", "e4"].map((id, at) => mention(id, 10 * at));
  const source = {
    id: 7,
    workspace: "work",
    log: "",
    shape: "first",
    date: null,
    mentions,
    scheme: { stamp: "first" },
  };
  const notices = [];
  const notify = (message, overtaken = null) => notices.push({ message, overtaken });
  const channel = new Channel();
  const session = new Session(source, () => {}, notify, new AbortController().signal);
  // This is a reply to a message that was sent before the person's latest key.
  channel.deliver = (fields) => receive(session, { receipts: [], error: null, ...fields }, false);
  return { session, channel, notices };
}
