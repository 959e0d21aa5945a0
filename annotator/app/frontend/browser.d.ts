// These are the types that the modules share, and what the page provides. They are global so that no JSDoc comment
// has to import them: loader.js would take such an import for a real one, and it cannot follow a cycle.

type Session = import("./screen/session.js").Session;
type Arranging = import("./screen/arranging.js").Arranging;
type Spans = import("./screen/spans.js").Spans;
type TextPane = import("./screen/text.js").TextPane;

/** The focus is the pair on screen, with as much as is known about it so far. */
interface Focus extends Wire.Ends, Partial<Omit<Wire.PairView, "source" | "target" | "key">> {
  key?: string;
  /** Whether it came from the queue of questions. Otherwise the person chose it. */
  queued: boolean;
  /**
   * The revision that these fields describe. It can lag behind the session's state. The server needs it to tell
   * whether an answer would overwrite one from another tab that was never shown.
   */
  seen?: number;
  /** This says what the person has just done to the pair, if they chose it and so stay on it. */
  changed?: string;
}

/** A stop is where the chronology's cursor is: on a heading, or on a mention. */
type Stop = Wire.Variants<{ heading: string } | { mention: string }>;
type MoveOption = { label: string; move: Wire.Move };

/** A place is the pair or the span that undo goes back to. `restores` names the spans that it makes unreviewed. */
type Place = Wire.Variants<Focus | { span: string; restores: string[] }>;

/** These are words that a person has selected. `extent` counts code points, and `units` counts UTF-16 units. */
type SelectedWords = { extent: [number, number]; units: [number, number]; quote: string };

type Absent = false | null | undefined;
type Child = Node | string | number | Absent | Child[];
type Handlers = {
  [Name in keyof HTMLElementEventMap as `on${Name}`]?: (event: HTMLElementEventMap[Name]) => void;
};
type ElementAttributes = Handlers &
  Record<string, string | number | true | Absent | ((event: never) => void)>;

/** This is a button under the card. Its key works only while the button is shown. */
type ActionRow = [command: string, key: string, label: string, primary?: boolean];
/** These are the words on the card: a small heading, the claim, and the reason for it. */
type CardWords = {
  kicker: string;
  phrase: string;
  reason?: string;
  confidence?: string | false;
  alert?: boolean;
};
type Run = (command: string) => void;
type Commands = Record<string, (() => unknown) | undefined>;

/** These are the elements of screen.html that the modules look up, by selector. */
type ScreenParts = Record<"#model" | "#algebra" | "#mode", HTMLSelectElement> &
  Record<
    "#undo" | "#redo" | "#finish" | `[data-command=${"date" | "bulk" | "comment" | "documents"}]`,
    HTMLButtonElement
  > &
  Record<PlainPart, HTMLElement> & {
    "#dialog": HTMLDialogElement;
    "#search": HTMLInputElement;
    "#mode [value=review]": HTMLOptionElement;
    "#canvas": HTMLElement & { network?: Vis.Network };
  };
type PlainPart =
  | `#${"name" | "progress progress" | "progress span" | "conflict-count" | "saved" | "scheme" | "notices"}`
  | `#${"banner" | "date span" | "unreviewed" | "unfit" | "overruled" | "text" | "comments" | "why" | "conflicts"}`
  | `#${"language" | "card" | "actions" | "palette" | "fields" | "legend" | "filters"}`
  | `#${"question" | "views" | "chronology" | "move" | "hits"}`
  | `#${"axis" | "bars" | "timeline > p" | "rows" | "spans" | "warnings" | "guidelines"}`
  | `[data-panel=${"warnings" | "guidelines"}]`;

/** This is the outermost element of screen.html, with what loader.js keeps on it. */
type Root = {
  querySelector<Selector extends keyof ScreenParts>(selector: Selector): ScreenParts[Selector];
  getRootNode(): ShadowRoot & { activeElement: HTMLElement | null };
  /** Ask the Streamlit page to do something, such as an export. */
  command(name: string, view?: Wire.View): void;
  started?: Promise<{ follow(hit: Wire.Hit | null): void }>;
} & HTMLElement;

/** Streamlit calls a component's default export with this. */
interface Component<Data> {
  data: Data;
  parentElement: { querySelector(selector: ".screen"): Root };
  setTriggerValue(name: "command", value: { name: string; view?: Wire.View }): void;
}

/** components.py puts this before loader.js. It holds the source of each file of screen/, by name. */
declare const SOURCES: Record<string, string>;

interface Window {
  tlinkerIgnoresDoubleClicks?: boolean;
  tlinkerKeepsDialogFocus?: boolean;
  vis?: {
    DataSet: new () => Vis.DataSet;
    Network: new (container: HTMLElement, data: Vis.Data, options: object) => Vis.Network;
  };
}

/** Chromium had this before it had `Selection.getComposedRanges`. */
interface ShadowRoot {
  getSelection?(): Selection | null;
}

/** This is the part of vis-network that graph.js uses. */
declare namespace Vis {
  type DataSet = { remove(ids: string[]): void; update(shapes: { id: string }[]): void };
  type Data = { nodes: DataSet; edges: DataSet };

  type Click = { nodes: string[]; edges: string[]; pointer: { canvas: { x: number; y: number } } };

  interface Network {
    body: {
      emitter: { emit(name: string): void };
      nodes: Record<string, { updateBoundingBox(context: CanvasRenderingContext2D): void } | undefined>;
    };
    on(name: "click", listener: (clicked: Click) => void): void;
    on(name: "beforeDrawing" | "afterDrawing", listener: (context: CanvasRenderingContext2D) => void): void;
    on(name: "resize", listener: () => void): void;
    unselectAll(): void;
    getScale(): number;
    moveTo(view: { position: { x: number; y: number }; scale: number }): void;
  }
}
