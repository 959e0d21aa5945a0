import { randomId } from "./dom.js";

/**
 * The outbox holds the requests that the server has not yet confirmed.
 *
 * Each request is also kept in localStorage under its own key, so it survives a reload, a closed tab and a
 * stopped server. The next tab that opens sends it. That is safe, because the server carries out each id once.
 */
export class Outbox {
  /** @param {string} workspace */
  constructor(workspace) {
    this.prefix = `tlinker/${workspace}/`;
    this.tab = randomId();
    /** This becomes false if localStorage fails, and then the requests may exist only in this tab. */
    this.mirrored = true;
    this.requests = this.#stored().sort((first, second) => first.at - second.at);
  }

  /** @param {Wire.Edit & { document: number, log: string }} fields */
  add(fields) {
    const at = Math.max(Date.now(), (this.requests.at(-1)?.at ?? 0) + 1);
    const request = { ...fields, id: randomId(), tab: this.tab, at };
    this.requests.push(request);
    this.#mirror(() => localStorage.setItem(this.prefix + request.id, JSON.stringify(request)));
    return request;
  }

  /** Forget a request that is on disk, and return it if it was still waiting. @param {string} id */
  settle(id) {
    const request = this.requests.find((waiting) => waiting.id === id);
    this.requests = this.requests.filter((waiting) => waiting !== request);
    this.#mirror(() => localStorage.removeItem(this.prefix + id));
    return request;
  }

  #stored() {
    /** @type {Wire.Request[]} */
    const found = [];
    this.#mirror(() => {
      for (const [key, value] of Object.entries(localStorage)) {
        if (key.startsWith(this.prefix)) this.#mirror(() => found.push(JSON.parse(value)));
      }
    });
    return found;
  }

  /** @param {() => void} action */
  #mirror(action) {
    try {
      action();
    } catch {
      this.mirrored = false;
    }
  }
}
