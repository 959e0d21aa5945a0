import { randomId } from "./dom.js";

const RESEND_MS = 1500;
const POLL_MS = 250;
const IDLE_MS = 10000;
const REPEATS_BEFORE_WAKING = 4;

/** A connection sends one message at a time to the server, and repeats it until it is answered. */
export class Connection {
  /** @type {string | null} The id of the message that has no answer yet. */
  awaited = null;
  /** Whether another message must follow as soon as that answer comes. */
  again = false;
  repeats = 0;
  /** @type {Wire.Reply | undefined} The last reply that was passed on. */
  last;
  heardAt = Date.now();

  /**
   * `compose` gives the next message; `receive` is told of each reply, and whether it answers the latest.
   * @param {number} documentId @param {() => Omit<Wire.Message, "id" | "attempt">} compose
   * @param {(reply: Wire.Reply, latest: boolean) => void} receive @param {AbortSignal} signal
   */
  constructor(documentId, compose, receive, signal) {
    this.documentId = documentId;
    this.compose = compose;
    this.receive = receive;
    this.signal = signal;
    window.addEventListener("tlinker-reply", () => this.listen(), { signal });
  }

  send() {
    if (this.awaited) this.again = true;
    else this.#transmit();
  }

  poll(delay = POLL_MS) {
    if (!this.awaited) this.#schedule(delay);
  }

  /** This is how an open tab learns that its document was removed, or that the work which it merges has changed. */
  pollIfIdle() {
    if (!this.awaited && Date.now() - this.heardAt >= IDLE_MS) this.#transmit();
  }

  listen() {
    const reply = window.tlinkerChannel?.reply;
    if (reply?.document !== this.documentId || reply === this.last) return;
    this.last = reply;
    this.heardAt = Date.now();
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
    if (!this.awaited) {
      this.awaited = randomId();
      this.again = false;
      this.repeats = 0;
    } else if (++this.repeats % REPEATS_BEFORE_WAKING === 0) {
      // A restarted server ignores the channel until it has run the whole page, which a repeat can crowd out.
      this.#schedule(RESEND_MS);
      window.dispatchEvent(new Event("tlinker-silence"));
      return;
    }
    this.#schedule(RESEND_MS);
    if (window.tlinkerChannel?.reply.document === this.documentId) {
      window.tlinkerChannel.send({ ...this.compose(), id: this.awaited, attempt: randomId() });
    }
  }

  /** @param {number} delay */
  #schedule(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.#transmit(), delay);
  }
}
