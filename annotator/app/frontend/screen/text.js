import { directionOf } from "./direction.js";
import { el, fill, required, targetOf } from "./dom.js";
import { AXIS } from "./off-timeline.js";
import { selectedRange, toExtent } from "./selection.js";

const HIGHLIGHT = "tlinker-selection";
const ENOUGH_LETTERS = 16;
const CONTEXT_LETTERS = 48;
const MOST_LETTERS_BETWEEN = 130;
// Marking a mention lays its whole paragraph out again.
const MOST_SENTENCES_IN_PARAGRAPH = 40;

/** This pane shows the document's text. It is built again when a span is edited; otherwise only classes change. */
export class TextPane {
  /** @type {Map<string, Wire.Span & { nodes: HTMLElement[] }>} */
  mentions = new Map();
  /** @type {HTMLElement[]} */
  sentences = [];
  /** @type {("ltr" | "rtl")[]} The direction of each sentence's paragraph. */
  directions = [];
  /** @type {[node: HTMLElement, className: string][]} The classes that the next `render` takes off again. */
  marked = [];
  /** @type {{ at: number, node: Text }[]} Each text node, with its UTF-16 offset in `whole`. */
  runs = [];
  whole = "";
  /** @type {{ stamp?: string, table: Wire.Phrases }} */
  phrases = { table: {} };
  /** @type {{ shape?: string, standing?: Wire.Standing, marks?: string }} What is already drawn. */
  shown = {};

  /**
   * @param {Root} root @param {Wire.Document} source @param {(mention: string, adding: boolean) => void} pick
   * @param {(selection: SelectedWords) => void} select
   */
  constructor(root, source, pick, select) {
    this.source = source;
    this.pane = root.querySelector("#text");
    this.date = root.querySelector("#date span");
    this.update();
    for (const area of [this.pane, this.date]) {
      area.addEventListener("click", (event) => {
        const { mention } = targetOf(event).dataset;
        if (mention && !this.dragged) pick(mention, event.shiftKey || event.ctrlKey || event.metaKey);
      });
      // With Shift, the browser would select all the text up to the mention.
      area.addEventListener("mousedown", (event) => {
        if (event.shiftKey && targetOf(event).dataset.mention) event.preventDefault();
      });
    }
    // A drag may end anywhere, and the selection is final only after the button is released.
    root.addEventListener("mouseup", ({ altKey }) => {
      const selection = this.#selection(altKey);
      this.dragged = Boolean(selection);
      if (!selection) return;
      document.getSelection()?.removeAllRanges();
      select(selection);
    });
  }

  update() {
    const { source, pane } = this;
    if (this.shown.shape === source.shape) return;
    this.shown = { shape: source.shape };
    Object.assign(this, { marked: [], runs: [], whole: "" });
    this.mentions = new Map(source.mentions.map((mention) => [mention.id, { ...mention, nodes: [] }]));
    this.sentences = source.sentences.map(({ gap, pieces, header, number }) => {
      this.whole += gap;
      return el(
        "span",
        { class: "sentence", "data-number": !header && number },
        pieces.map((piece) => this.#piece(...piece)),
      );
    });
    /** @type {number[][]} */
    const paragraphs = [];
    source.sentences.forEach(({ header, opens }, number) => {
      const joins = number && header === source.sentences[number - 1].header && (header || !opens);
      if (!joins || required(paragraphs.at(-1)).length >= MOST_SENTENCES_IN_PARAGRAPH) paragraphs.push([]);
      required(paragraphs.at(-1)).push(number);
    });
    // A paragraph that is out of sight remembers its height, so keeping it keeps the text from jumping.
    paragraphs.forEach((numbers, at) => {
      const paragraph = pane.children[at] ?? pane.appendChild(el("p"));
      paragraph.className = source.sentences[numbers[0]].header ? "header" : "";
      const direction = directionOf(numbers.map((number) => this.sentences[number].textContent).join(""));
      paragraph.setAttribute("dir", direction);
      for (const number of numbers) this.directions[number] = direction;
      fill(
        paragraph,
        numbers.map((number) => [this.sentences[number], " "]),
      );
    });
    while (pane.children[paragraphs.length]) pane.lastChild?.remove();
    if (source.date)
      fill(
        this.date,
        "Document date ",
        this.#mentionNode(source.date, source.dateValue ?? this.name(source.date)),
      );
    else fill(this.date, "No date: relative times stay unresolved.");
    required(this.date.nextElementSibling).textContent = source.date ? "Change" : "Set the date";
  }

  /** @param {string} id */
  mention(id) {
    return required(this.mentions.get(id));
  }

  /** @param {string} id */
  name(id) {
    return id === this.source.date
      ? "the document date"
      : (this.mentions.get(id)?.name ?? (id || "(missing)"));
  }

  /** This changes whenever a `label` may have. */
  get version() {
    return `${this.source.shape} ${this.phrases.stamp}`;
  }

  /** Return a mention's words within its phrase. @param {string} id */
  phrase(id) {
    const [before, after] = this.phrases.table[id] ?? ["", ""];
    return `${before}${this.name(id)}${after}`;
  }

  /**
   * Show a mention so that it can be told from others with its word: in its phrase, with its sentence's number.
   * Several mentions of one event get the first phrase that says enough, and all their numbers.
   * @param {string[]} ids
   */
  label(...ids) {
    const size = (/** @type {string} */ id) =>
      Math.min(ENOUGH_LETTERS, this.phrases.table[id]?.join("").length ?? 0);
    const fullest = ids.reduce((best, id) => (size(id) > size(best) ? id : best));
    const [before, after] = (this.phrases.table[fullest] ?? []).map(
      (words) => words && el("span", {}, words),
    );
    const numbers = ids
      .filter((id) => id !== this.source.date && this.mentions.has(id))
      .map((id) => this.source.sentences[this.mention(id).sentence].number);
    return el(
      "span",
      { class: "label" },
      el("bdi", {}, before, el("b", {}, this.name(fullest)), after),
      numbers.length > 0 &&
        el("sup", { title: "The number of its sentence" }, [...new Set(numbers)].join(", ")),
    );
  }

  /** Box the spans that nobody has reviewed. @param {Wire.Standing} standing */
  renderStanding(standing) {
    if (standing === this.shown.standing) return;
    this.shown.standing = standing;
    for (const { id, nodes } of this.mentions.values())
      for (const node of nodes) node.classList.toggle("unreviewed", standing[id]?.[0] === "proposed");
  }

  /** @param {SelectedWords | null} selection */
  renderSelection(selection) {
    if (!selection) return CSS.highlights?.delete(HIGHLIGHT);
    const [start, end] = selection.units;
    const ranges = this.runs
      .filter(({ at, node }) => at < end && start < at + node.length)
      .map(({ at, node }) => {
        const [startOffset, endOffset] = [Math.max(0, start - at), Math.min(node.length, end - at)];
        return new StaticRange({ startContainer: node, startOffset, endContainer: node, endOffset });
      });
    return CSS.highlights?.set(HIGHLIGHT, new Highlight(...ranges));
  }

  /**
   * `chosen` is a span that is open on its own, and the `selected` ones are about to be moved in the chronology.
   * @param {string | null} source @param {string | undefined} target @param {string[]} conflicts
   * @param {string | undefined} chosen @param {string[]} selected
   */
  render(source, target, conflicts, chosen, selected) {
    const signature = JSON.stringify([source, target, conflicts, chosen, selected]);
    if (signature === this.shown.marks) return;
    this.shown.marks = signature;
    for (const [node, name] of this.marked.splice(0)) node.classList.remove(name);
    for (const id of conflicts) this.#mark(this.mention(id).nodes, "in-conflict");
    for (const id of selected) this.#mark(this.mentions.get(id)?.nodes ?? [], "selected");
    /** @type {HTMLElement[]} */
    const inText = [];
    for (const [side, id] of Object.entries({ a: source, b: target, chosen })) {
      if (!id) continue;
      const { nodes, sentence } = this.mention(id);
      this.#mark(nodes, side);
      if (id === this.source.date) continue;
      this.#mark([this.sentences[sentence]], "current");
      inText.push(nodes[0]);
    }
    // Measuring the text forces a layout, which can wait until the edit has been sent.
    if (target || chosen) requestAnimationFrame(() => this.#reveal(inText));
  }

  /**
   * Return the parts of a sentence. `wrap(id, text)` decides how each mention in it is shown.
   * @param {number} number @param {(id: string, text: string) => HTMLElement | false} wrap
   */
  quote(number, wrap) {
    return this.source.sentences[number].pieces.map(([written, id]) => {
      const text = written.replace(/\s+/g, " ");
      return (id !== null && wrap(id, text)) || text;
    });
  }

  /**
   * Return the words around the pair: one line if the two are close together, and otherwise a line for each.
   * @param {string} source @param {string} [target]
   */
  context(source, target) {
    /** @type {Map<string, string>} */
    const sides = new Map();
    for (const [side, id] of Object.entries({ a: source, b: target }))
      if (id && id !== this.source.date) sides.set(id, side);
    const lines = [];
    for (const number of new Set(
      [...sides.keys()].map((id) => this.mention(id).sentence).sort((a, b) => a - b),
    )) {
      /** @type {(string | HTMLElement)[]} Words and mentions take turns, and words come first and last. */
      const parts = [""];
      for (const part of this.quote(
        number,
        (id, text) =>
          sides.has(id) && el("span", { class: `side ${sides.get(id)}${text ? "" : " tag"}` }, text || id),
      )) {
        if (typeof part === "string") parts[parts.length - 1] += part;
        else parts.push(part, "");
      }
      const apart = parts.length === 5 && String(parts[2]).length > MOST_LETTERS_BETWEEN;
      for (const line of apart ? [parts.slice(0, 3), parts.slice(2)] : [parts]) {
        const lead = String(line[0]);
        const before =
          lead.length > CONTEXT_LETTERS ? `…${lead.slice(-CONTEXT_LETTERS).replace(/^\S*/, "")}` : lead;
        lines.push(el("p", { class: "context", dir: this.directions[number] }, before, line.slice(1)));
      }
    }
    if (lines.length === 1 && target) lines[0].classList.add("alone");
    return lines;
  }

  /** @param {string} text @param {string | null} id */
  #piece(text, id) {
    // The date's words may have been rewritten along with its value.
    const shown = id !== null && id === this.source.date && text ? this.mention(id).name : text;
    const node = id === null ? document.createTextNode(text) : this.#mentionNode(id, shown);
    if (text) this.runs.push({ at: this.whole.length, node: /** @type {Text} */ (node.firstChild ?? node) });
    this.whole += text;
    return node;
  }

  /** @param {boolean} exact */
  #selection(exact) {
    const range = selectedRange(this.pane);
    const runs = range ? this.runs.filter(({ node }) => range.intersectsNode(node)) : [];
    if (!range || !runs.length) return null;
    const [first, last] = [runs[0], runs[runs.length - 1]];
    const from = first.at + (first.node === range.startContainer ? range.startOffset : 0);
    const to = last.at + (last.node === range.endContainer ? range.endOffset : last.node.length);
    return toExtent(this.whole, from, to, exact);
  }

  /** @param {string} id @param {string} text */
  #mentionNode(id, text) {
    const mention = this.mention(id);
    const classes = `mention ${mention.kind}${text ? "" : " tag"}${mention.attributes[AXIS] ? " off" : ""}`;
    const words = document.createTextNode(text || id);
    const node = el("span", { class: classes, "data-mention": id, title: mention.details }, words);
    mention.nodes.push(node);
    return node;
  }

  /** @param {HTMLElement[]} nodes @param {string} name */
  #mark(nodes, name) {
    for (const node of nodes) {
      node.classList.add(name);
      this.marked.push([node, name]);
    }
  }

  /**
   * Scroll only when needed, so that the text stays still from one question to the next.
   * @param {HTMLElement[]} nodes
   */
  #reveal(nodes) {
    const view = this.pane.getBoundingClientRect();
    let boxes = nodes
      .map((node) => node.getBoundingClientRect())
      .sort((first, second) => first.top - second.top);
    if (!boxes.length) return;
    if (required(boxes.at(-1)).bottom - boxes[0].top > view.height - 90) boxes = boxes.slice(-1);
    const [top, bottom] = [boxes[0].top, required(boxes.at(-1)).bottom];
    if (top < view.top + 20 || bottom > view.bottom - 50) {
      this.pane.scrollTop += top - view.top - (view.height - (bottom - top)) / 3;
    }
  }
}
