import { count, el, endsOf, refill, required, samePair } from "./dom.js";

const COLOURS = [
  "ink",
  "paper",
  "faint",
  "line",
  "event",
  "time",
  "a",
  "a-wash",
  "b",
  "b-wash",
  "bad",
  "good",
];
const DASHES = { asserted: false, conflict: false, proposed: [6, 5], inferred: [1.5, 4] };
const MARGIN = 26;
const LARGEST_SCALE = 1.1;
const SMALLEST_READABLE_SCALE = 0.9;
const LINE_HEIGHT = 16;

/** This panel draws the server's picture of the graph. The network is made once; a reply changes what differs. */
export class Graph {
  /** @type {Record<string, string>} */
  colours = {};
  /** @type {string[]} The nodes whose boxes must be measured again before the next drawing. */
  moved = [];
  /** @type {{ picture?: Wire.Picture, theme?: string, firstPick?: string | null, preview?: Wire.Repair | null }} */
  shown = {};
  /** @type {Vis.Network | undefined} */
  network;
  /** This counts the presses of Enter in the search. */
  match = 0;
  /** The filters of the picture that is drawn. */
  filters = "";

  /** @param {Root} root @param {Session} session */
  constructor(root, session) {
    this.root = root;
    this.session = session;
    this.canvas = root.querySelector("#canvas");
    this.axis = root.querySelector("#axis");
    this.drawn = { nodes: new Map(), edges: new Map() };
    this.checkTheme();
    new ResizeObserver(([{ contentRect }]) => {
      this.size = contentRect;
      this.render();
    }).observe(this.canvas);
  }

  /** Reading a style forces a layout, so it is done now and then, not at each reply. */
  checkTheme() {
    this.theme = getComputedStyle(this.root).backgroundColor;
    if (this.size) this.render();
  }

  render() {
    const { picture, revision, focus } = this.session.lastState ?? {};
    if (!picture || !window.vis || !this.size?.width) return;
    const { theme, shown } = this;
    const { firstPick, preview } = this.session;
    const isSamePick = firstPick === shown.firstPick && preview === shown.preview;
    if (picture === shown.picture && theme === shown.theme && isSamePick) return;
    if (theme !== shown.theme) this.colours = this.#readColours();
    this.network ??= this.#create();
    const sides = new Map(
      firstPick
        ? [[firstPick, "a"]]
        : [
            [focus?.source, "a"],
            [focus?.target, "b"],
          ],
    );
    // vis-network would otherwise redraw after each of the steps below.
    this.network.body.emitter.emit("_blockRedraw");
    const changed = [
      this.#apply(
        "nodes",
        picture.nodes.map((node) => this.#node(node, sides.get(node.id))),
      ),
      this.#apply(
        "edges",
        picture.edges.map((edge) => this.#edge(edge, focus, preview)),
      ),
    ].some(Boolean);
    const filters = JSON.stringify(this.session.filters.whole);
    const keepView = picture.whole && Boolean(shown.picture?.whole) && filters === this.filters;
    if (picture !== shown.picture && filters !== this.filters) Object.assign(this, { filters, match: 0 });
    this.shown = { picture, theme, firstPick, preview };
    this.revision = revision;
    if (changed || !keepView) this.#frame(keepView);
    this.network.body.emitter.emit("_allowRedraw");
    this.network.body.emitter.emit("_redraw");
    const words = caption(picture, this.session.filters.whole?.word?.trim());
    refill(this.axis, words, () => words);
  }

  findNext() {
    this.match += 1;
    if (this.shown.picture) this.#frame(true);
  }

  #create() {
    const { DataSet, Network } = required(window.vis);
    this.data = { nodes: new DataSet(), edges: new DataSet() };
    const network = new Network(this.canvas, this.data, {
      physics: false,
      layout: { improvedLayout: false },
      interaction: { dragNodes: false, selectConnectedEdges: false },
      nodes: { chosen: false, margin: 7 },
      // Leave arrowStrikethrough on: without it a line ends where its arrowhead was in the frame before.
      edges: { chosen: false },
    });
    network.on("click", ({ nodes, edges, pointer }) => {
      network.unselectAll();
      const node = this.shown.picture?.nodes.find(({ id }) => id === nodes[0]);
      const lastLine = node && node.y + (node.label.split("\n").length / 2 - 1) * LINE_HEIGHT;
      if (node?.bracket && pointer.canvas.y > Number(lastLine))
        return this.session.look({ ...endsOf(node.bracket.ends), key: node.bracket.key ?? undefined });
      if (nodes.length) return this.session.pick(nodes[0]);
      const edge = this.shown.picture?.edges.find(({ id }) => id === edges[0]);
      const isLink = edge?.kind === "asserted" || edge?.kind === "conflict";
      return edge && this.session.look({ ...endsOf(edge.ends), key: isLink ? edge.id : undefined });
    });
    // vis-network leaves out a node whose box is off screen, and it moves the box only when it next draws.
    network.on("beforeDrawing", (context) => {
      for (const id of this.moved.splice(0)) network.body.nodes[id]?.updateBoundingBox(context);
    });
    network.on("afterDrawing", () => {
      this.canvas.dataset.revision = String(this.revision);
    });
    network.on("resize", () => this.shown.picture && setTimeout(() => this.#frame(false)));
    this.canvas.network = network;
    return network;
  }

  /** A canvas cannot read CSS variables, so resolve them through an element. */
  #readColours() {
    const probe = this.root.appendChild(el("span"));
    const resolve = (/** @type {string} */ name) => {
      probe.style.color = `var(--${name})`;
      return getComputedStyle(probe).color;
    };
    const colours = Object.fromEntries(COLOURS.map((name) => [name, resolve(name)]));
    probe.remove();
    return { ...colours, face: getComputedStyle(this.root).fontFamily };
  }

  /** @param {Wire.Node} node @param {string | undefined} side */
  #node({ id, label, shape, x, y, kind, found }, side) {
    const { colours } = this;
    return {
      ...{ id, shape, x, y },
      label: side ? `${side.toUpperCase()}: ${label}` : label,
      color: {
        background: colours[side ? `${side}-wash` : kind],
        border: colours[found ? "good" : (side ?? "faint")],
      },
      borderWidth: found ? 4 : side ? 2 : 0.6,
      shapeProperties: { borderRadius: kind === "time" ? 14 : 3 },
      font: { color: colours.ink, size: 16, face: colours.face },
    };
  }

  /** @param {Wire.Edge} edge @param {Wire.Ends | null | undefined} focus @param {Wire.Repair | null} preview */
  #edge({ id, from, to, label, kind, bend, ends, arrow: directed, far }, focus, preview) {
    const { colours } = this;
    const repair = preview?.keys.includes(id) && preview;
    const inFocus = samePair(endsOf(ends), focus);
    const plain = kind === "asserted" ? colours.ink : colours.faint;
    const colour = repair ? colours.good : kind === "conflict" ? colours.bad : inFocus ? colours.a : plain;
    // "Before" is by far the commonest, and the arrow and the layout already say it.
    const words = kind === "conflict" ? `✕ ${label}` : label === "before" && !inFocus ? " " : label;
    const isAside =
      far && kind !== "conflict" && !ends.some((end) => end === focus?.source || end === focus?.target);
    const isFaint = isAside || (kind === "inferred" && !inFocus) || Boolean(repair && !repair.phrase);
    // A repair reads from the link's own source, which the arrow may not start at.
    const isTurned = repair && repair.source !== from;
    const arrow = (/** @type {unknown} */ enabled) => ({ enabled: Boolean(enabled), scaleFactor: 0.55 });
    return {
      ...{ id, from, to },
      label: repair ? (repair.phrase ?? "removed") : words,
      width: kind === "conflict" || inFocus ? 2.6 : kind === "asserted" ? 1.4 : 1,
      dashes: DASHES[kind],
      color: { color: colour, opacity: isAside ? 0.25 : isFaint ? 0.5 : 1 },
      arrows: { to: arrow((directed || repair) && !isTurned), from: arrow(isTurned) },
      smooth: { enabled: bend !== 0, type: bend > 0 ? "curvedCW" : "curvedCCW", roundness: Math.abs(bend) },
      font: {
        color: isAside ? colours.faint : colour,
        size: isFaint ? 12 : 13,
        face: colours.face,
        strokeColor: colours.paper,
        strokeWidth: 5,
      },
    };
  }

  /** @param {"nodes" | "edges"} kind @param {{ id: string }[]} shapes */
  #apply(kind, shapes) {
    const [before, after] = [
      this.drawn[kind],
      new Map(shapes.map((shape) => [shape.id, JSON.stringify(shape)])),
    ];
    const gone = [...before.keys()].filter((id) => !after.has(id));
    const different = shapes.filter(({ id }) => before.get(id) !== after.get(id));
    if (gone.length) required(this.data)[kind].remove(gone);
    if (different.length) required(this.data)[kind].update(different);
    if (kind === "nodes") this.moved.push(...different.map((node) => node.id));
    this.drawn[kind] = after;
    return gone.length + different.length > 0;
  }

  /** Fit everything if it stays readable; otherwise centre on the pair in question. @param {boolean} keepZoom */
  #frame(keepZoom) {
    const { nodes, whole, box } = required(this.shown.picture);
    const [network, { width, height }] = [required(this.network), required(this.size)];
    if (!nodes.length || height <= MARGIN) return;
    const [left, top, right, bottom] = box;
    const fit = Math.min(
      LARGEST_SCALE,
      (width - MARGIN) / (right - left),
      (height - MARGIN) / (bottom - top),
    );
    const scale = keepZoom ? network.getScale() : whole ? Math.max(fit, SMALLEST_READABLE_SCALE) : fit;
    const { focus } = this.session.state;
    // The document's date is far from most of the text, so only the other end counts.
    const [first, second = first] = [focus?.source, focus?.target].flatMap((end) =>
      nodes.filter(({ id }) => id === end && id !== this.session.source.date),
    );
    const fitsBoth = first && Math.abs(first.y - second.y) * scale < height - 2 * MARGIN;
    const pair = fitsBoth ? { x: (first.x + second.x) / 2, y: (first.y + second.y) / 2 } : first;
    const found = nodes.filter((node) => node.found);
    const centre = found[this.match % found.length] ?? pair ?? { x: left, y: top };
    // As near the pair as can be without showing what lies beyond the picture's edge.
    /** @type {(wanted: number, low: number, high: number, room: number) => number} */
    const toward = (wanted, low, high, room) =>
      high - low <= room ? (low + high) / 2 : Math.min(Math.max(wanted, low + room / 2), high - room / 2);
    const [x, y] = [
      toward(centre.x, left, right, width / scale),
      toward(centre.y, top, bottom, height / scale),
    ];
    network.moveTo({ position: { x, y }, scale });
  }
}

/** @param {Wire.Picture} picture @param {string | undefined} word */
function caption({ nodes, whole, partial, hidden }, word) {
  if (whole && word) {
    const found = nodes.filter((node) => node.found).length;
    return found
      ? `“${word}” is in ${count(found, "mention")}. Enter goes to the next.`
      : `No mention has “${word}”.`;
  }
  if (!nodes.length)
    return whole
      ? "No link passes the filters."
      : "The graph appears here once there are links or proposals.";
  if (!whole)
    return "What is known to be earlier is on the left; an unlabelled arrow means “before”. Click an edge to change it.";
  const parts = [
    "The text runs down. A bare arrow means “before”; click (brackets) for a distant link. Drag and zoom.",
    hidden && `${count(hidden, "implied link")} hidden.`,
    partial && "Only the part near the question.",
  ];
  return parts.filter(Boolean).join(" ");
}
