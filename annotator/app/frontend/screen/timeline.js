import { findAll, targetOf } from "./dom.js";

/** This panel shows the server's drawing of the timeline. A click on a row picks its mention, as in the text. */
export class Timeline {
  svg = "";

  /** @param {Root} root @param {Session} session */
  constructor(root, session) {
    this.session = session;
    this.bars = root.querySelector("#bars");
    this.caption = root.querySelector("#timeline > p");
    this.bars.addEventListener("click", (event) => {
      const mention = targetOf(event).closest("[data-mention]")?.getAttribute("data-mention");
      if (mention) session.pick(mention);
    });
  }

  render() {
    const { timeline } = this.session.state;
    if (!timeline) return;
    if (timeline.svg !== this.svg) {
      this.svg = timeline.svg;
      this.bars.replaceChildren(
        new DOMParser().parseFromString(timeline.svg, "image/svg+xml").documentElement,
      );
      this.caption.textContent = timeline.caption;
      this.bars.querySelector("[data-focus]")?.scrollIntoView({ block: "nearest" });
    }
    for (const row of findAll(this.bars, "[data-mention]"))
      row.classList.toggle("picked", row.dataset.mention === this.session.firstPick);
  }
}
