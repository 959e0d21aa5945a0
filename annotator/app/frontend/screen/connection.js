import { randomId } from "./dom.js";

const RESEND_MS = 1500;
const POLL_MS = 250;
const REPEATS_BEFORE_WAKING = 4;

/** Keeps one message in flight, and repeats it until it is answered. */
export class Connection {
  /** `compose` gives the next message; `receive` is told of each reply, and whether it answers the latest. */
  constructor(documentId, compose, receive, signal) {
    Object.assign(this, { documentId, compose, receive, signal });
    window.addEventListener("tlinker-reply", () => this.listen(), { signal });
  }

  send() {
    if (this.awaited) this.again = true;
    else this.#transmit();
  }

  poll(delay = POLL_MS) {
    if (!this.awaited) this.#schedule(delay);
  }

  listen() {
    const reply = window.tlinkerChannel?.reply;
    if (reply?.document !== this.documentId || reply === this.last) return;
    this.last = reply;
    const answered = Boolean(this.awaited) && reply.answers === this.awaited;
    if (answered) {
      this.awaited = null;
      clearTimeout(this.timer);
    }
    this.receive(reply, answered && !this.again);
    if (answered && this.again && !this.awaited) this.#transmit();
  }

  #transmit() {
    if (this.signal.aborted) return;
    // A repeat keeps its id, or a server that is slower than the repeats would never be heard to answer.
    if (!this.awaited) Object.assign(this, { awaited: randomId(), again: false, repeats: 0 });
    // A restarted server ignores the channel until it has run the whole page, which a repeat can crowd out.
    else if (++this.repeats % REPEATS_BEFORE_WAKING === 0) {
      this.#schedule(RESEND_MS);
      window.dispatchEvent(new Event("tlinker-silence"));
      return;
    }
    this.#schedule(RESEND_MS);
    if (window.tlinkerChannel?.reply.document === this.documentId) {
      window.tlinkerChannel.send({ ...this.compose(), id: this.awaited, attempt: randomId() });
    }
  }

  #schedule(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.#transmit(), delay);
  }
}
