import { el, refill } from "./dom.js";

/** @type {Record<string, string | undefined>} */
const KEYS = { ".": "next-hit", ",": "previous-hit" };

/** A walk goes through the hits of a search on the Corpus screen. The server opens each, in whichever document. */
export class Walk {
  /** @type {Wire.Hit | null} */
  hit = null;
  /** @type {number | null} The number of the hit that was last put on the card. */
  shown = null;

  /** @param {Root} root @param {Session} session */
  constructor(root, session) {
    this.root = root;
    this.session = session;
  }

  /** @param {string} key */
  commandFor(key) {
    return (this.hit && KEYS[key]) || null;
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
