import { el, refill } from "./dom.js";

/** @type {Record<string, string | undefined>} */
const KEYS = { ".": "next-hit", ",": "previous-hit" };
const REPEAT_MS = 2500;

/** A walk goes through the hits of a search on the Corpus screen. The server opens each, in whichever document. */
export class Walk {
  /** @type {Wire.Hit | null} */
  hit = null;
  /** @type {number | null} The number of the hit that was last put on the card. */
  shown = null;
  /** @type {number | null} The number of the hit that has been asked for, until it has come. */
  wanted = null;
  askedAt = 0;

  /** @param {Root} root @param {Session} session */
  constructor(root, session) {
    this.root = root;
    this.session = session;
  }

  /** @param {string} key */
  commandFor(key) {
    return (this.hit && KEYS[key]) || null;
  }

  /** Take the hit that the server has opened, and return whether it is news. @param {Wire.Hit | null} hit */
  follow(hit) {
    if (!hit || hit.number === this.wanted) this.wanted = null;
    const isNews = JSON.stringify(hit) !== JSON.stringify(this.hit);
    this.hit = hit;
    return isNews;
  }

  /** @param {number} step */
  move(step) {
    const number = (this.wanted ?? this.hit?.number ?? 0) + step;
    if (number < 1 || number > (this.hit?.total ?? 0)) return;
    this.wanted = number;
    this.askedAt = -REPEAT_MS;
    this.ask();
  }

  /** Streamlit drops a command that meets another run of the page, so it names its hit and is repeated. */
  ask() {
    if (this.wanted === null || this.session.pending.length) return;
    if (performance.now() - this.askedAt < REPEAT_MS) return;
    this.askedAt = performance.now();
    this.root.command(`hit ${this.wanted}`);
  }

  /** Put a hit on the card, once. Return whether that has drawn the screen. */
  arrive() {
    const { hit, session } = this;
    if (!hit || hit.number === this.shown) return false;
    this.shown = hit.number;
    if (hit.link && session.mode === "spans") session.ask("review");
    if (hit.link) session.look(hit.link);
    else if (hit.span) session.spans.show(hit.span);
    else session.show({ focus: null, panel: "links" });
    return true;
  }

  render() {
    const { hit, root } = this;
    const bar = root.querySelector("#hits");
    this.ask();
    bar.hidden = !hit;
    root.querySelector("[data-command=documents]").textContent = hit ? "← Corpus" : "← Documents";
    if (!hit) return;
    /** @param {string} command @param {string} key @param {string} words @param {boolean} disabled */
    const button = (command, key, words, disabled) =>
      el("button", { "data-command": command, "data-repeatable": true, disabled }, el("kbd", {}, key), words);
    const place = `Hit ${hit.number.toLocaleString("en")} of ${hit.total.toLocaleString("en")}`;
    refill(bar, hit, () => [
      el("span", { class: "words" }, hit.note ? `${place}. ${hit.note}` : place),
      button("previous-hit", ",", " Previous", hit.number === 1),
      button("next-hit", ".", " Next", hit.number === hit.total),
    ]);
  }
}
