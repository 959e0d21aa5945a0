import { el, fill } from "./dom.js";
import { selectedRange, toExtent } from "./selection.js";

const HIGHLIGHT = "tlinker-selection";
const CONTEXT_LETTERS = 48;
const MOST_LETTERS_BETWEEN = 130;
// Marking a mention lays its whole paragraph out again.
const MOST_SENTENCES_IN_PARAGRAPH = 40;

/** The document's text. It is built again when a span is edited; otherwise only classes change. */
export class TextPane {
  constructor(root, source, pick, select) {
    this.source = source;
    this.pane = root.querySelector("#text");
    this.date = root.querySelector("#date span");
    this.update();
    for (const area of [this.pane, this.date]) {
      area.addEventListener("click", ({ target }) => {
        if (target.dataset.mention && !this.dragged) pick(target.dataset.mention);
      });
    }
    // A drag may end anywhere, and the selection is final only after the button is released.
    root.addEventListener("mouseup", ({ altKey }) => {
      const selection = this.#selection(altKey);
      this.dragged = Boolean(selection);
      if (!selection) return;
      document.getSelection().removeAllRanges();
      select(selection);
    });
  }

  update() {
    const { source, pane } = this;
    if (this.shape === source.shape) return;
    Object.assign(this, {
      shape: source.shape,
      signature: null,
      standing: null,
      marked: [],
      runs: [],
      whole: "",
    });
    this.mentions = new Map(source.mentions.map((mention) => [mention.id, { ...mention, nodes: [] }]));
    this.sentences = source.sentences.map(({ gap, pieces }) => {
      this.whole += gap;
      return el(
        "span",
        { class: "sentence" },
        pieces.map((piece) => this.#piece(...piece)),
      );
    });
    const paragraphs = [];
    source.sentences.forEach(({ header, opens }, number) => {
      const joins = number && header === source.sentences[number - 1].header && (header || !opens);
      if (!joins || paragraphs.at(-1).length >= MOST_SENTENCES_IN_PARAGRAPH) paragraphs.push([]);
      paragraphs.at(-1).push(number);
    });
    // A paragraph that is out of sight remembers its height, so keeping it keeps the text from jumping.
    paragraphs.forEach((numbers, at) => {
      const paragraph = pane.children[at] ?? pane.appendChild(el("p"));
      paragraph.className = source.sentences[numbers[0]].header ? "header" : "";
      fill(
        paragraph,
        numbers.map((number) => [this.sentences[number], " "]),
      );
    });
    while (pane.children[paragraphs.length]) pane.lastChild.remove();
    if (source.date)
      fill(
        this.date,
        "Document date ",
        this.#mention(source.date, source.dateValue ?? this.name(source.date)),
      );
    else fill(this.date, "No date: relative times stay unresolved.");
    this.date.nextElementSibling.textContent = source.date ? "Change" : "Set the date";
  }

  name(id) {
    return id === this.source.date
      ? "the document date"
      : (this.mentions.get(id)?.name ?? (id || "(missing)"));
  }

  /** Box the spans that nobody has reviewed. */
  renderStanding(standing) {
    if (standing === this.standing) return;
    this.standing = standing;
    for (const { id, nodes } of this.mentions.values())
      for (const node of nodes) node.classList.toggle("unreviewed", standing[id]?.[0] === "proposed");
  }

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

  /** `chosen` is a span that is open on its own. */
  render(source, target, conflicts, chosen) {
    const signature = JSON.stringify([source, target, conflicts, chosen]);
    if (signature === this.signature) return;
    this.signature = signature;
    for (const [node, name] of this.marked.splice(0)) node.classList.remove(name);
    for (const id of conflicts) this.#mark(this.mentions.get(id).nodes, "in-conflict");
    const inText = [];
    for (const [id, side] of [
      [source, "a"],
      [target, "b"],
      [chosen, "chosen"],
    ].filter(([id]) => id)) {
      const { nodes, sentence } = this.mentions.get(id);
      this.#mark(nodes, side);
      if (id === this.source.date) continue;
      this.#mark([this.sentences[sentence]], "current");
      inText.push(nodes[0]);
    }
    // Measuring the text forces a layout, which can wait until the edit has been sent.
    if (target || chosen) requestAnimationFrame(() => this.#reveal(inText));
  }

  /** A sentence, with `wrap(id, text)` deciding how each mention in it is shown. */
  quote(number, wrap) {
    return this.source.sentences[number].pieces.map(([written, id]) => {
      const text = written.replace(/\s+/g, " ");
      return (id !== null && wrap(id, text)) || text;
    });
  }

  /** A line of the words around the pair: one if they are close together, else one for each. */
  context(source, target) {
    const sides = new Map(
      [
        [source, "a"],
        [target, "b"],
      ].filter(([id]) => id && id !== this.source.date),
    );
    const lines = [];
    for (const number of new Set(
      [...sides.keys()].map((id) => this.mentions.get(id).sentence).sort((a, b) => a - b),
    )) {
      const parts = [""];
      for (const part of this.quote(
        number,
        (id, text) =>
          sides.has(id) && el("span", { class: `side ${sides.get(id)}${text ? "" : " tag"}` }, text || id),
      )) {
        if (typeof part === "string") parts[parts.length - 1] += part;
        else parts.push(part, "");
      }
      const apart = parts.length === 5 && parts[2].length > MOST_LETTERS_BETWEEN;
      for (const line of apart ? [parts.slice(0, 3), parts.slice(2)] : [parts]) {
        const before =
          line[0].length > CONTEXT_LETTERS
            ? `…${line[0].slice(-CONTEXT_LETTERS).replace(/^\S*/, "")}`
            : line[0];
        lines.push(el("p", { class: "context" }, before, line.slice(1)));
      }
    }
    if (lines.length === 1 && target) lines[0].classList.add("alone");
    return lines;
  }

  #piece(text, id) {
    // The date's words may have been rewritten along with its value.
    const shown = id !== null && id === this.source.date && text ? this.mentions.get(id).name : text;
    const node = id === null ? document.createTextNode(text) : this.#mention(id, shown);
    if (text) this.runs.push({ at: this.whole.length, node: node.firstChild ?? node });
    this.whole += text;
    return node;
  }

  #selection(exact) {
    const range = selectedRange(this.pane);
    const runs = range ? this.runs.filter(({ node }) => range.intersectsNode(node)) : [];
    if (!runs.length) return null;
    const [first, last] = [runs[0], runs.at(-1)];
    const from = first.at + (first.node === range.startContainer ? range.startOffset : 0);
    const to = last.at + (last.node === range.endContainer ? range.endOffset : last.node.length);
    return toExtent(this.whole, from, to, exact);
  }

  #mention(id, text) {
    const mention = this.mentions.get(id);
    const classes = `mention ${mention.kind}${text ? "" : " tag"}`;
    const node = el("span", { class: classes, "data-mention": id, title: mention.details }, text || id);
    mention.nodes.push(node);
    return node;
  }

  #mark(nodes, name) {
    for (const node of nodes) {
      node.classList.add(name);
      this.marked.push([node, name]);
    }
  }

  /** Scroll only when needed, so that the text stays still from one question to the next. */
  #reveal(nodes) {
    const view = this.pane.getBoundingClientRect();
    let boxes = nodes
      .map((node) => node.getBoundingClientRect())
      .sort((first, second) => first.top - second.top);
    if (!boxes.length) return;
    if (boxes.at(-1).bottom - boxes[0].top > view.height - 90) boxes = boxes.slice(-1);
    const [top, bottom] = [boxes[0].top, boxes.at(-1).bottom];
    if (top < view.top + 20 || bottom > view.bottom - 50) {
      this.pane.scrollTop += top - view.top - (view.height - (bottom - top)) / 3;
    }
  }
}
