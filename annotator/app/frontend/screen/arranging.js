import { count } from "./dom.js";

const NO_PREVIEW = "The preview was not on screen yet, so that key did nothing.";
/** @type {Record<string, string | undefined>} */
const KEYS = {
  ARROWUP: "up",
  ARROWDOWN: "down",
  ARROWLEFT: "heading-up",
  ARROWRIGHT: "heading-down",
  " ": "select",
  ENTER: "apply",
  ESCAPE: "back",
  Z: "expand",
  E: "open-span",
  H: "open-span-off",
};

export const ARRANGING_KEY_HELP = [
  ["↑ ↓", "Move through the chronology; ← → go by headings"],
  ["Space", "Select the event, or all under the heading"],
  ["1 to 7", "Choose where the selected events go"],
  ["Enter", "Make the previewed links, or confirm the proposed places"],
  ["Z", "Give the timeline the whole side, or take it back"],
];

/** @param {Wire.Group} group */
export const entriesOf = (group) => [...group.sequences.flat(2), ...group.loose];

/** @type {(relation: string, entries: Wire.Entry[]) => Wire.Tie[]} */
const tiesTo = (relation, entries) => entries.map(({ mentions }) => [relation, mentions[0]]);

/**
 * This class holds the cursor and the selection in the chronology, and makes a move of the two.
 *
 * The server previews the move in its next reply. Only a move whose preview is on screen can be made.
 */
export class Arranging {
  /** @type {Wire.Chronology | null} */
  chronology = null;
  /** @type {string | undefined} The version of `chronology`. */
  stamp;
  /** Whether the panel shows the bars instead. */
  bars = false;
  /** Whether the panel takes the place of the question. */
  expanded = false;
  /** @type {Stop | null} */
  cursor = null;
  /** @type {string[][]} The mentions of each selected event, in the order in which they were chosen. */
  selected = [];
  /** The position of the chosen option. */
  choice = 0;
  /** This says what the last move did. */
  done = "";
  /** @type {Map<string, { entry: Wire.Entry, group: Wire.Group }>} */
  homes = new Map();

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
  }

  get isShown() {
    return this.session.panel === "timeline" && !this.bars;
  }

  /** Whether the keys belong to the chronology. They must while it hides the question. */
  get active() {
    const { panel, spans } = this.session;
    const isUsed = this.expanded || (this.isShown && (this.cursor || this.selected.length));
    return panel === "timeline" && Boolean(isUsed) && !spans.open && !spans.selection;
  }

  get groups() {
    return this.chronology ? [...this.chronology.dated, ...this.chronology.apart] : [];
  }

  /** The group whose heading the cursor is on. */
  get group() {
    return this.groups.find(({ key }) => key === this.cursor?.heading);
  }

  /** @param {Wire.Timeline} timeline @returns {boolean} Whether this tab now has the server's version. */
  adopt({ chronology, stamp }) {
    if (!chronology || stamp === this.stamp) return !stamp || stamp === this.stamp;
    Object.assign(this, { chronology, stamp, homes: new Map() });
    for (const group of this.groups)
      for (const entry of entriesOf(group))
        for (const mention of entry.mentions) this.homes.set(mention, { entry, group });
    const { spans } = this.session;
    this.selected = this.selected.filter((mentions) => mentions.every((id) => spans.find(id)));
    if (!(this.group || spans.find(this.cursor?.mention))) this.cursor = null;
    return true;
  }

  /** @param {string} mention */
  isSelected(mention) {
    return this.selected.some((mentions) => mentions.includes(mention));
  }

  /** @returns {MoveOption[]} What can be done with the selection at the cursor. */
  get options() {
    const { group, selected: events } = this;
    const mention = this.cursor?.mention;
    if (!this.isShown) return [];
    if (!events.length) return this.#confirming;
    /** @type {(label: string, ...to: Wire.Tie[]) => MoveOption} */
    const option = (label, ...to) => ({ label, move: { events, to } });
    /** @param {string} other */
    const around = (other) => [
      option("Any time after it", ["AFTER", other]),
      option("Any time before it", ["BEFORE", other]),
    ];
    if (group?.links.length)
      return [option("Under it", ...group.links), ...(group.date ? around(group.links[0][1]) : [])];
    if (!mention || this.isSelected(mention))
      return [
        { label: "In the order chosen", move: { events, chain: "BEFORE" } },
        { label: "As one event", move: { events, chain: "IDENTITY" } },
        { label: "At the same time", move: { events, chain: "SIMULTANEOUS" } },
      ].filter(() => events.length > 1);
    const home = this.homes.get(mention);
    if (!home) return [option("Within it", ["IS_INCLUDED", mention]), ...around(mention)];
    const [previous, own, next] = this.#steps(home);
    const date = home.group.date ? home.group.links : [];
    return [
      option("Just below it", ...tiesTo("AFTER", own), ...tiesTo("BEFORE", next), ...date),
      option("Just above it", ...tiesTo("AFTER", previous), ...tiesTo("BEFORE", own), ...date),
      option("At the same time", ["SIMULTANEOUS", mention]),
      option("As the same event", ["IDENTITY", mention]),
      option("During it", ["IS_INCLUDED", mention]),
      ...around(mention),
    ];
  }

  /** @returns {MoveOption[]} */
  get #confirming() {
    const home = this.homes.get(this.cursor?.mention ?? "");
    const entries = this.group ? entriesOf(this.group) : home ? [home.entry] : [];
    const events = entries.filter(({ proposed }) => proposed).map(({ mentions }) => mentions);
    return events.length ? [{ label: `Confirm ${count(events.length, "place")}`, move: { events } }] : [];
  }

  /**
   * Return an entry's step of its sequence and those on either side, as they are without the selected events.
   * @param {{ entry: Wire.Entry, group: Wire.Group }} home
   */
  #steps({ entry, group }) {
    const steps = (group.sequences.find((sequence) => sequence.flat().includes(entry)) ?? [[entry]])
      .map((step) => step.filter((other) => other === entry || !this.isSelected(other.mentions[0])))
      .filter((step) => step.length);
    const at = steps.findIndex((step) => step.includes(entry));
    return [steps[at - 1] ?? [], steps[at], steps[at + 1] ?? []];
  }

  /** @returns {Wire.Move | undefined} */
  get move() {
    return this.options[this.choice]?.move;
  }

  /** The server's preview, if it is of the move as it now stands. */
  get preview() {
    const { pending, state } = this.session;
    const preview = state.timeline?.preview;
    const isCurrent =
      preview && !pending.length && JSON.stringify(preview.move) === JSON.stringify(this.move);
    return isCurrent ? preview : null;
  }

  /** @param {Partial<Pick<Arranging, "cursor" | "selected" | "choice" | "bars" | "expanded" | "done">>} fields */
  set(fields) {
    Object.assign(this, { choice: 0, done: "" }, fields);
    this.session.spans.close();
    this.session.show({ panel: "timeline", firstPick: null });
  }

  /** Select some events, or let them go if they are all selected. @param {string[][]} events @param {Stop} cursor */
  toggle(events, cursor) {
    const others = this.selected.filter((own) => !events.flat().some((mention) => own.includes(mention)));
    const isLetGo = events.every(([first]) => this.isSelected(first));
    this.set({ selected: isLetGo ? others : [...others, ...events], cursor, bars: false });
  }

  /** Give the keys back to the questions. */
  close() {
    Object.assign(this, { cursor: null, selected: [], expanded: false, done: "" });
  }

  apply() {
    const { session, move, preview, cursor } = this;
    if (!move) return this.selected.length ? undefined : this.#toNextProposed();
    if (session.finished) return session.refuse();
    if (!preview) return session.notify(NO_PREVIEW);
    if (preview.problem !== undefined || !preview.made.size) return undefined;
    session.arrange({ action: "arrange", move, digest: preview.digest, filters: session.filters.timeline });
    const gone = preview.givingWay.size ? `, and ${preview.givingWay.size} gave way` : "";
    const done = `${count(preview.made.size, "link")} made${gone}. U undoes that.`;
    if (!this.selected.length && cursor?.heading) return this.#toNextProposed(done);
    return this.set({ selected: [], cursor: { mention: move.events[0][0] }, done });
  }

  #toNextProposed(done = "") {
    const { groups } = this;
    const own = this.group ?? this.homes.get(this.cursor?.mention ?? "")?.group;
    const at = own ? groups.indexOf(own) : -1;
    const next = [...groups.slice(at + 1), ...groups.slice(0, this.group ? at : at + 1)].find((group) =>
      entriesOf(group).some(({ proposed }) => proposed),
    );
    this.set({ cursor: next ? { heading: next.key } : this.cursor, done });
  }

  /** @param {number} step @param {boolean} byHeadings */
  #go(step, byHeadings) {
    /** @type {Stop[]} */
    const stops = [
      ...this.groups.flatMap((group) => [
        { heading: group.key },
        ...entriesOf(group).map(({ mentions }) => ({ mention: mentions[0] })),
      ]),
      ...(this.chronology?.undatedTimes ?? []).map((mention) => ({ mention })),
    ];
    const { heading, mention } = this.cursor ?? {};
    const lead = this.homes.get(mention ?? "")?.entry.mentions[0] ?? mention;
    const at = stops.findIndex((stop) => stop.heading === heading && stop.mention === lead);
    const onward = at < 0 ? stops : step > 0 ? stops.slice(at + 1) : stops.slice(0, at).reverse();
    const cursor = onward.find((stop) => !byHeadings || stop.heading) ?? this.cursor;
    // Someone who starts with a key has no pointer that the layout could move from under.
    this.set({ cursor, expanded: this.expanded || !this.active });
  }

  #select() {
    const home = this.homes.get(this.cursor?.mention ?? "");
    const entries = this.group ? entriesOf(this.group) : home ? [home.entry] : [];
    const events = entries.map(({ mentions }) => mentions);
    if (this.cursor && events.length) this.toggle(events, this.cursor);
  }

  #back() {
    if (this.selected.length) return this.set({ selected: [] });
    this.close();
    return this.session.leave();
  }

  /** Name the command for a key. Until the chronology is in use, only the keys that start it count. @param {string} key */
  commandFor(key) {
    if (this.active) return /^[1-9]$/.test(key) ? `option-${key}` : KEYS[key];
    const starts = key === "Z" || (this.isShown && (key === "ARROWUP" || key === "ARROWDOWN"));
    return this.session.panel === "timeline" && starts ? KEYS[key] : undefined;
  }

  /** @param {() => void} takeOff This takes the open span off the timeline. @returns {Commands} */
  commands(takeOff) {
    const { spans } = this.session;
    const mention = this.cursor?.mention;
    const choose = this.options.map((_, choice) => [`option-${choice + 1}`, () => this.set({ choice })]);
    return {
      ...Object.fromEntries(Array.from("123456789", (digit) => [`option-${digit}`, () => undefined])),
      ...Object.fromEntries(choose),
      up: () => this.isShown && this.#go(-1, false),
      down: () => this.isShown && this.#go(1, false),
      "heading-up": () => this.isShown && this.#go(-1, true),
      "heading-down": () => this.isShown && this.#go(1, true),
      select: () => this.isShown && this.#select(),
      apply: () => this.isShown && this.apply(),
      back: () => this.#back(),
      expand: () => this.set({ expanded: !this.expanded, choice: this.choice }),
      "show-chronology": () => this.set({ bars: false }),
      "show-bars": () => this.set({ bars: true }),
      "open-span": () => mention && spans.show(mention),
      "open-span-off": () => {
        if (!mention) return;
        spans.show(mention);
        takeOff();
        this.set({});
      },
    };
  }
}
