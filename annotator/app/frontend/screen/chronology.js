import { entriesOf } from "./arranging.js";
import { count, el, fill, findAll, refill, targetOf } from "./dom.js";
import { linkWords } from "./links.js";

const ALSO = "Also, in an order of their own:";
// A drop near a row's top or bottom edge means above it or below it. These are the positions of those options.
const [BELOW, ABOVE, ONTO] = [0, 1, 2];
const EDGE = 0.3;
// Rows get their words a slice at a time, around the cursor first, so that a long chronology does not hold up the page.
const [FIRST_SLICE, SLICE, PAUSE_MS] = [60, 300, 50];

/** This panel draws the chronology, and under it what a move would do. */
export class ChronologyPane {
  /** @type {Map<string, HTMLElement>} Each group's section by its key, so that only those that change are drawn. */
  sections = new Map();
  /** @type {Map<string, HTMLElement>} The row of each heading and each mention. */
  rows = new Map();
  /** @type {[node: HTMLElement, className: string][]} */
  marked = [];
  /** @type {[row: HTMLElement, entry: Wire.Entry][]} These rows have their places, but no words yet. */
  blank = [];
  /** @type {{ version?: string, cursor?: HTMLElement }} */
  shown = {};

  /** @param {Root} root @param {Session} session @param {TextPane} text */
  constructor(root, session, text) {
    this.session = session;
    this.arranging = session.arranging;
    this.text = text;
    this.list = root.querySelector("#chronology");
    this.footer = root.querySelector("#move");
    this.list.addEventListener("click", (event) => this.#click(event));
    this.list.addEventListener("dragstart", (event) => this.#pickUp(event));
    for (const name of /** @type {const} */ (["dragenter", "dragover"]))
      this.list.addEventListener(name, (event) => this.#hover(event));
    this.list.addEventListener("drop", (event) => this.#drop(event));
    this.list.addEventListener("dragend", ({ dataTransfer }) => {
      this.dragging = false;
      if (dataTransfer?.dropEffect === "none") this.arranging.set({ selected: [] });
    });
  }

  /** @param {Event} event @returns {{ row: HTMLElement, stop: Stop, events: string[][] } | null} */
  #pointedAt(event) {
    const row = /** @type {HTMLElement | null} */ (
      targetOf(event).closest?.("[data-heading], [data-mention]")
    );
    if (!row) return null;
    const { heading, mention = "" } = row.dataset;
    const entry = this.arranging.homes.get(mention)?.entry;
    return { row, stop: heading ? { heading } : { mention }, events: entry ? [entry.mentions] : [] };
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const found = this.#pointedAt(event);
    if (!found) return;
    const isAdding = event.shiftKey || event.ctrlKey || event.metaKey || targetOf(event).matches(".tick");
    if (isAdding && found.events.length) this.arranging.toggle(found.events, found.stop);
    else this.arranging.set({ cursor: found.stop });
  }

  /** @param {DragEvent} event */
  #pickUp(event) {
    const found = this.#pointedAt(event);
    if (!found?.events.length) return;
    event.dataTransfer?.setData("text/plain", found.row.textContent ?? "");
    this.dragging = true;
    const { arranging } = this;
    const selected = arranging.isSelected(found.events[0][0]) ? arranging.selected : found.events;
    // Chromium ends a drag if the page changes in the same turn.
    setTimeout(() => arranging.set({ selected, cursor: found.stop }));
  }

  /** @param {DragEvent} event */
  #hover(event) {
    const found = this.dragging && this.#pointedAt(event);
    if (!found) return;
    event.preventDefault();
    const { top, height } = found.row.getBoundingClientRect();
    const depth = (event.clientY - top) / height;
    const isOther = found.events.length && !this.arranging.isSelected(found.events[0][0]);
    const choice = !isOther ? 0 : depth < EDGE ? ABOVE : depth > 1 - EDGE ? BELOW : ONTO;
    if (found.row !== this.shown.cursor || choice !== this.arranging.choice)
      this.arranging.set({ cursor: found.stop, choice });
  }

  /** A drop is the move itself only if there is nothing left to read or to choose. @param {DragEvent} event */
  #drop(event) {
    event.preventDefault();
    const { arranging } = this;
    const isPlain = arranging.move?.to && arranging.choice !== ONTO;
    if (this.dragging && isPlain && arranging.preview?.givingWay?.size === 0) arranging.apply();
  }

  render() {
    const { arranging, text } = this;
    const version = `${arranging.stamp} ${text.version}`;
    const slice = this.sections.size ? SLICE : FIRST_SLICE;
    if (arranging.chronology && version !== this.shown.version) this.#draw(arranging.chronology);
    this.shown.version = version;
    for (const [node, name] of this.marked.splice(0)) node.classList.remove(name);
    const { active, cursor, selected, choice, move } = arranging;
    const { focus } = this.session;
    for (const [mention] of selected) this.#mark(mention, "selected");
    const sides = active ? [] : [this.#mark(focus?.source, "a"), this.#mark(focus?.target, "b")];
    const key = active && (cursor?.mention ?? `#${cursor?.heading}`);
    const row = this.#mark(key, "cursor") ?? sides.find(Boolean);
    this.#addWords(slice, row);
    if (move?.to && arranging.homes.has(key || "") && choice < ONTO)
      this.#mark(key, choice === ABOVE ? "above" : "below");
    if (row !== this.shown.cursor && !this.dragging) row?.scrollIntoView({ block: "nearest" });
    this.shown.cursor = row;
    this.footer.hidden = !active;
    if (active) this.#drawMove();
  }

  /** @param {string | Absent} key @param {string} name */
  #mark(key, name) {
    const row = this.rows.get(key || "");
    row?.classList.add(name);
    if (row) this.marked.push([row, name]);
    return row;
  }

  /** @param {Wire.Chronology} chronology */
  #draw({ dated, apart, undatedTimes, writing }) {
    const earlier = this.sections;
    this.sections = new Map();
    /** @param {Wire.Group} group */
    const section = (group) => {
      const node = earlier.get(group.key) ?? el("section");
      const size = entriesOf(group).length;
      this.sections.set(group.key, node);
      node.className = size ? (group.onLine ? "line" : "open") : "empty";
      node.style.containIntrinsicHeight = `auto ${34 + 24 * size}px`;
      refill(node, [group, writing, this.text.version], () => this.#group(group, writing));
      return node;
    };
    const { scrollTop } = this.list;
    const times = undatedTimes.map((id) => el("span", { "data-mention": id }, this.text.label(id)));
    this.list.replaceChildren(
      el("div", { class: "dated" }, dated.map(section)),
      el(
        "div",
        { class: "apart" },
        apart.map(section),
        times.length > 0 && el("section", { class: "times" }, el("h2", {}, "Times with no date"), times),
        !dated.length && !apart.length && el("p", { class: "faint" }, "There are no events to place."),
      ),
    );
    this.list.scrollTop = scrollTop;
    this.rows.clear();
    for (const row of findAll(this.list, "[data-heading], [data-mention]")) {
      const { heading, mention = "" } = row.dataset;
      const keys = heading
        ? [`#${heading}`]
        : (this.arranging.homes.get(mention)?.entry.mentions ?? [mention]);
      for (const key of keys) this.rows.set(key, row);
    }
  }

  /** @param {Wire.Group} group @param {string | null} writing */
  #group(group, writing) {
    const proposed = entriesOf(group).filter((entry) => entry.proposed).length;
    /** @param {Wire.Entry[]} step */
    const item = (step) =>
      el(
        "li",
        {},
        step.map((entry) => this.#entry(entry)),
      );
    return [
      el(
        "h2",
        { "data-heading": group.key },
        group.title,
        group.date && group.date === writing && el("small", {}, "the document's date"),
        proposed > 0 && el("small", {}, `${proposed.toLocaleString("en")} proposed`),
      ),
      group.sequences.map((steps, at) => [
        at > 0 && el("p", { class: "also" }, ALSO),
        el("ol", {}, steps.map(item)),
      ]),
      group.loose.length > 0 &&
        el(
          "ul",
          {},
          group.loose.map((entry) => item([entry])),
        ),
    ];
  }

  /** @param {Wire.Entry} entry */
  #entry(entry) {
    const classes = entry.proposed ? "entry proposed" : "entry";
    const row = el("p", { class: classes, "data-mention": entry.mentions[0], draggable: "true" });
    this.blank.push([row, entry]);
    return row;
  }

  /** @param {number} size @param {HTMLElement | undefined} around */
  #addWords(size, around) {
    const { text } = this;
    const blank = this.blank.filter(([row]) => row.isConnected);
    const middle = blank.findIndex(([row]) => row === around);
    const start = Math.max(0, Math.min(middle - size / 2, blank.length - size));
    for (const [row, { mentions, note, after, before }] of blank.splice(start, size)) {
      const remarks = [
        note,
        after && `begins after “${text.phrase(after)}”`,
        before && `begins before “${text.phrase(before)}”`,
      ].filter(Boolean);
      fill(row, [
        el("span", { class: "tick", title: "Select (Space, or Shift and click)" }),
        text.label(...mentions),
        remarks.length > 0 && el("small", {}, remarks.join("; ")),
      ]);
    }
    this.blank = blank;
    clearTimeout(this.timer);
    if (blank.length) this.timer = setTimeout(() => this.#addWords(SLICE, this.shown.cursor), PAUSE_MS);
  }

  #drawMove() {
    const { options, choice, preview, selected, done, isShown } = this.arranging;
    const canApply = Boolean(preview?.made?.size) && !this.session.finished;
    const labels = options.map(({ label }) => label);
    /** @type {(command: string, key: string, label: string, attributes?: ElementAttributes) => HTMLElement} */
    const button = (command, key, label, attributes) =>
      el("button", { "data-command": command, ...attributes }, el("kbd", {}, key), label);
    const apply = { class: "primary", disabled: !canApply && "" };
    this.footer.dataset.previewed = String(Boolean(preview));
    refill(
      this.footer,
      [labels, choice, preview, selected, done, canApply, isShown, this.text.version],
      () => [
        el(
          "div",
          { class: "options" },
          labels.length > 0 && button("apply", "Enter", selected.length ? "Move" : labels[0], apply),
          selected.length > 0 &&
            labels.map((label, at) =>
              button(`option-${at + 1}`, String(at + 1), label, { "aria-pressed": String(at === choice) }),
            ),
          button("back", "Esc", selected.length ? `Let go of ${selected.length}` : "Back to the questions"),
        ),
        isShown && el("div", { class: "preview" }, done && el("p", { class: "done" }, done), this.#preview()),
      ],
    );
  }

  #preview() {
    const { preview, move, selected } = this.arranging;
    if (!move)
      return el(
        "p",
        { class: "faint" },
        selected.length
          ? "Now point at a date or at another event, here or in the text. Or select more events."
          : "Drag an event to its place, or select it with Space. Enter goes to the next proposed places.",
      );
    if (!preview) return null;
    if (preview.problem !== undefined) return el("p", { class: "gone" }, preview.problem);
    if (!preview.made.size) return el("p", { class: "faint" }, "That already follows from the links.");
    /** @type {(kind: string, lead: string, listed: Wire.Listed) => Child} */
    const lines = (kind, lead, { links, size }) => [
      links.map((link) =>
        el(
          "p",
          { class: kind },
          el("strong", {}, lead),
          linkWords(link, this.text),
          kind === "gone" && ` · ${link.origin}`,
        ),
      ),
      size > links.length && el("p", { class: "faint" }, `and ${count(size - links.length, "more link")}`),
    ];
    return [
      lines("gone", "Gives way", preview.givingWay),
      lines("made", selected.length ? "New" : "Accept", preview.made),
    ];
  }
}
