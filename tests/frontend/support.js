// These stand in for the browser and the server. The modules under test are the real ones.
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

/** Node's EventTarget throws a listener's error only after the test has ended. This throws it in the test. */
class Window {
  listeners = [];

  addEventListener(type, listener, { signal } = {}) {
    this.listeners.push({ type, listener, signal });
  }

  dispatchEvent(event) {
    for (const { type, listener, signal } of this.listeners)
      if (type === event.type && !signal?.aborted) listener(event);
  }
}

/** Give a test a new page, with empty storage and a clock that moves only when it is told to. */
export function openPage(test) {
  test.mock.timers.enable();
  Object.assign(globalThis, {
    window: new Window(),
    localStorage: new Storage(),
  });
}

/** A channel records the messages that are sent, and delivers replies as channel.js does. */
export class Channel {
  sent = [];

  constructor(document) {
    this.address = { workspace: "work", document, log: "" };
    window.tlinkerChannel = { reply: this.address, send: (message) => this.sent.push(message) };
  }

  deliver(fields) {
    window.tlinkerChannel.reply = { ...this.address, receipts: [], error: null, ...fields };
    window.dispatchEvent(new Event("tlinker-reply"));
  }

  /** Deliver the reply to the last message. */
  answer(fields) {
    this.deliver({ answers: this.sent.at(-1)?.id, ...fields });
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
  const channel = new Channel(source.id);
  const session = new Session(source, () => {}, notify, new AbortController().signal);
  return { session, channel, notices };
}
