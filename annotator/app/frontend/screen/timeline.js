import { ChronologyPane } from "./chronology.js";
import { findAll, targetOf } from "./dom.js";

/** This panel shows the timeline as a chronology, or as the server's bars. A click on a bar picks its mention. */
export class Timeline {
  svg = "";

  /** @param {Root} root @param {Session} session @param {TextPane} text */
  constructor(root, session, text) {
    this.root = root;
    this.session = session;
    this.chronology = new ChronologyPane(root, session, text);
    this.bars = root.querySelector("#bars");
    this.caption = root.querySelector("#timeline > p");
    this.bars.addEventListener("click", (event) => {
      const mention = targetOf(event).closest("[data-mention]")?.getAttribute("data-mention");
      if (mention) session.pick(mention);
    });
  }

  render() {
    const { arranging, state, panel } = this.session;
    const { root } = this;
    root.querySelector("#question").hidden = arranging.active && arranging.expanded;
    root.querySelector("#question").classList.toggle("waiting", arranging.active);
    root.querySelector("#views").hidden = panel !== "timeline";
    if (panel !== "timeline") return;
    const pressed = {
      "show-chronology": !arranging.bars,
      "show-bars": arranging.bars,
      expand: arranging.expanded,
    };
    for (const [command, is] of Object.entries(pressed))
      for (const button of findAll(root, `#views [data-command=${command}]`)) button.ariaPressed = String(is);
    this.bars.hidden = !arranging.bars;
    this.chronology.list.hidden = arranging.bars;
    this.caption.hidden = arranging.active && !arranging.expanded;
    this.caption.textContent = state.timeline?.caption ?? "";
    this.chronology.render();
    if (state.timeline?.svg) this.#renderBars(state.timeline.svg);
  }

  /** @param {string} svg */
  #renderBars(svg) {
    if (svg !== this.svg) {
      this.svg = svg;
      this.bars.replaceChildren(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
      this.bars.querySelector("[data-focus]")?.scrollIntoView({ block: "nearest" });
    }
    for (const row of findAll(this.bars, "[data-mention]"))
      row.classList.toggle("picked", row.dataset.mention === this.session.firstPick);
  }
}
