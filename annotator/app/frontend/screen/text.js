import { el, fill } from "./dom.js";

const CONTEXT_LETTERS = 48;
const MOST_LETTERS_BETWEEN = 130;
// Marking a mention lays its whole paragraph out again.
const MOST_SENTENCES_IN_PARAGRAPH = 40;

/** The document's text, built once. After that only classes change. */
export class Text {
  constructor(root, source, pick) {
    this.source = source;
    this.pane = root.querySelector("#text");
    this.mentions = new Map(source.mentions.map((mention) => [mention.id, { ...mention, nodes: [] }]));
    this.marked = [];
    this.sentences = source.sentences.map(({ pieces }) =>
      el(
        "span",
        { class: "sentence" },
        pieces.map(([text, id]) => (id === null ? text : this.#mention(id, text))),
      ),
    );
    let paragraph;
    source.sentences.forEach(({ header, opens }, number) => {
      const joins = paragraph && header === source.sentences[number - 1].header && (header || !opens);
      if (!joins || paragraph.childElementCount >= MOST_SENTENCES_IN_PARAGRAPH)
        paragraph = this.pane.appendChild(el("p", { class: header && "header" }));
      paragraph.append(this.sentences[number], " ");
    });
    const date = root.querySelector("#date");
    if (source.date)
      fill(date, "Document date ", this.#mention(source.date, source.dateValue ?? this.name(source.date)));
    else fill(date, "This document has no date.");
    for (const area of [this.pane, date]) {
      area.addEventListener("click", ({ target }) => target.dataset.mention && pick(target.dataset.mention));
    }
  }

  name(id) {
    return id === this.source.date
      ? "the document date"
      : (this.mentions.get(id)?.name ?? (id || "(missing)"));
  }

  render(source, target, conflicts) {
    const signature = JSON.stringify([source, target, conflicts]);
    if (signature === this.signature) return;
    this.signature = signature;
    for (const [node, name] of this.marked.splice(0)) node.classList.remove(name);
    for (const id of conflicts) this.#mark(this.mentions.get(id).nodes, "in-conflict");
    const inText = [];
    for (const [id, side] of [
      [source, "a"],
      [target, "b"],
    ].filter(([id]) => id)) {
      const { nodes, sentence } = this.mentions.get(id);
      this.#mark(nodes, side);
      if (id === this.source.date) continue;
      this.#mark([this.sentences[sentence]], "current");
      inText.push(nodes[0]);
    }
    // Measuring the text forces a layout, which can wait until the edit has been sent.
    if (target) requestAnimationFrame(() => this.#reveal(inText));
  }

  /** A sentence, with `wrap(id, text)` deciding how each mention in it is shown. */
  quote(number, wrap) {
    return this.source.sentences[number].pieces.map(([text, id]) => (id !== null && wrap(id, text)) || text);
  }

  /** A line of the words around the pair: one if they are close together, else one for each. */
  context(source, target) {
    const sides = new Map(
      [
        [source, "a"],
        [target, "b"],
      ].filter(([id]) => id !== this.source.date),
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
    if (lines.length === 1) lines[0].classList.add("alone");
    return lines;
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
