import { randomId } from "./dom.js";

/**
 * Requests that the server has not yet confirmed. Each is mirrored in localStorage under its own key, so it
 * outlives a reload, a closed tab and a dead server. Whichever tab opens next sends it; ids make that safe.
 */
export class Outbox {
  constructor(workspace) {
    this.prefix = `tlinker/${workspace}/`;
    this.tab = randomId();
    this.mirrored = true;
    this.requests = this.#stored().sort((first, second) => first.at - second.at);
  }

  add(fields) {
    const at = Math.max(Date.now(), (this.requests.at(-1)?.at ?? 0) + 1);
    const request = { ...fields, id: randomId(), tab: this.tab, at };
    this.requests.push(request);
    this.#mirror(() => localStorage.setItem(this.prefix + request.id, JSON.stringify(request)));
    return request;
  }

  /** Forget a request that is on disk, and return it if it was still waiting. */
  settle(id) {
    const request = this.requests.find((waiting) => waiting.id === id);
    this.requests = this.requests.filter((waiting) => waiting !== request);
    this.#mirror(() => localStorage.removeItem(this.prefix + id));
    return request;
  }

  #stored() {
    const found = [];
    this.#mirror(() => {
      for (const [key, value] of Object.entries(localStorage)) {
        if (key.startsWith(this.prefix)) this.#mirror(() => found.push(JSON.parse(value)));
      }
    });
    return found;
  }

  #mirror(action) {
    try {
      action();
    } catch {
      this.mirrored = false;
    }
  }
}
