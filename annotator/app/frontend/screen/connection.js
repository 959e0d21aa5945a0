const RESEND_MS = 1500;
const POLL_MS = 250;
const IDLE_MS = 10000;
// A connection that died while the computer slept may never report it.
const TIMEOUT_MS = 30000;
const SIGNED_OUT = 401;

/** A connection posts one message at a time to the server, and tries again until one is answered. */
export class Connection {
  /** Whether a message is on its way, or has failed and is about to be repeated. */
  isBusy = false;
  /** Whether another message must follow as soon as the answer comes. */
  again = false;
  heardAt = Date.now();

  /**
   * `compose` gives the next message; `receive` is told of each reply, and whether it answers the latest.
   * @param {string} address @param {() => Wire.Message} compose
   * @param {(reply: Wire.Reply, latest: boolean) => void} receive @param {AbortSignal} signal
   */
  constructor(address, compose, receive, signal) {
    this.address = address;
    this.compose = compose;
    this.receive = receive;
    this.signal = signal;
  }

  send() {
    if (this.isBusy) this.again = true;
    else this.#transmit();
  }

  poll(delay = POLL_MS) {
    if (!this.isBusy) this.#schedule(delay);
  }

  /** This is how an open tab learns that its document was removed, or that the work which it merges has changed. */
  pollIfIdle() {
    if (!this.isBusy && Date.now() - this.heardAt >= IDLE_MS) this.#transmit();
  }

  #transmit() {
    if (this.signal.aborted) return;
    clearTimeout(this.timer);
    this.isBusy = true;
    this.again = false;
    const request = new XMLHttpRequest();
    request.open("POST", this.address);
    request.setRequestHeader("Content-Type", "application/json");
    Object.assign(request, { responseType: "json", timeout: TIMEOUT_MS });
    request.onloadend = () => this.#hear(request);
    request.send(JSON.stringify(this.compose()));
  }

  /** @param {XMLHttpRequest} request */
  #hear({ status, response }) {
    if (this.signal.aborted) return;
    // The tab's own address now shows the page for those who are signed out. The edits wait in the browser.
    if (status === SIGNED_OUT) location.reload();
    else if (!response?.receipts) this.#schedule(RESEND_MS);
    else {
      this.isBusy = false;
      this.heardAt = Date.now();
      this.receive(response, !this.again);
      if (this.again && !this.isBusy) this.#transmit();
    }
  }

  /** @param {number} delay */
  #schedule(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.#transmit(), delay);
  }
}
