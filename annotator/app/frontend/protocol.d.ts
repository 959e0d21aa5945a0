/** The JSON that passes between the correction screen and the server. `annotator.protocol` is the other side. */
declare namespace Wire {
  type Pair = [source: string, target: string];
  type Ends = { source: string; target: string };
  type Kind = "event" | "time" | "signal";
  type Mode = "spans" | "review" | "complete";
  type Panel = "near" | "whole" | "timeline" | "links" | "spans" | "guidelines" | "warnings";
  type Attributes = Record<string, string>;
  /** This says what a document's incomplete and relative times count from. */
  type Anchoring = "text" | "date" | "story";

  /** This lets code read a field that only some members of a union have. In the others it is undefined. */
  type Variants<Union, Member = Union> = Member extends unknown
    ? Member & { [Name in Exclude<FieldOf<Union>, keyof Member>]?: undefined }
    : never;
  type FieldOf<Union> = Union extends unknown ? keyof Union : never;

  // What the browser sends.

  /** A message holds the unconfirmed requests, and says what the tab wants to see. */
  interface Message {
    workspace: string;
    document: number;
    log: string;
    requests: Request[];
    settings: Settings | null;
    /** The versions of the text, of the spans' standing, the scheme, the phrases and the chronology that the tab has. */
    held: { shape: string; stamp?: string; scheme: string; phrases?: string; chronology?: string };
    view: View;
  }

  interface View {
    focus: Pair | null;
    key?: string;
    span: string | null;
    panel: Panel;
    search: string;
    mode: Mode;
    filters: Partial<Record<Panel, Filters>>;
    bars: boolean;
    /** The move in the chronology that is to be previewed. */
    move?: Move;
  }

  type Settings = { model?: string; mix?: boolean; algebra?: string; retry?: boolean; anyLanguage?: boolean };
  type Switch = "events" | "times" | "date" | "file" | "own" | "proposed" | "implied" | "folded";
  type Filters = { first: number; last: number; word?: string } & Partial<Record<Switch, boolean>>;

  type SpanEdit =
    | { action: "add-instance"; span: string }
    | { action: "add-span"; kind: Kind; extent: [number, number]; quote: string }
    | {
        action: "move-span";
        span: string;
        extent: [number, number];
        quote: string;
        afresh: boolean;
        type?: string;
      }
    | { action: "change-span"; span: string; attributes: Attributes; type?: string; about?: Pair }
    | { action: "delete-span"; span: string; keys: string[] }
    | { action: "confirm-spans"; keys: string[] }
    | { action: "decide-span"; span: string; choice: number; keys: string[] }
    | { action: "set-date"; attributes: Attributes }
    | { action: "set-anchoring"; anchoring: Anchoring };

  type BulkEdit =
    | { action: "accept-all"; confidence: number; count: number }
    | { action: "prefer"; person: string }
    | { action: "confirm-all" | "set-aside" | "bring-back" | "merge" };

  /** A tie is a relType and the mention that it is to. With neither `to` nor `chain`, a move confirms. */
  type Tie = [relation: string, target: string];
  type Move = { events: string[][]; to?: Tie[]; chain?: string };

  type Offer = {
    proposed?: string;
    model?: string | null;
    confidence?: number | null;
    signal?: string | null;
  };
  /** A claim is what one SLINK or ALINK says. */
  type Claim = [kind: string, source: string, relation: string, target: string];
  type Topic = "other-links" | "signal";

  /** An edit is one thing that a person asks for. The server does not read `afresh`, `type` or `restores`. */
  type Edit = Variants<
    | SpanEdit
    | BulkEdit
    | ({ action: "answer"; key?: string; relation: string } & Ends & Offer)
    | ({ action: "set-details"; claims?: Claim[]; signal?: string } & Ends)
    | ({ action: "decide-detail"; topic: Topic; choice: number } & Ends)
    | ({ action: "skip" } & Ends)
    | ({ action: "delete"; key: string } & Partial<Ends>)
    | ({ action: "repair"; keys: string[]; relation: string | null } & Ends)
    | { action: "arrange"; move: Move; digest: string; filters?: Filters }
    | { action: "comment"; about: Pair | null; comment: string }
    | ({ action: "undo"; restores?: string[] } & Partial<Ends>)
    | { action: "redo" | "finish" | "reopen" }
  > & {
    /** The revision that the person saw. With null, the edit overwrites what another tab has done. */
    seen?: number | null;
  };

  /** A request is an edit as it is sent, and as it waits in localStorage. An old one may have no `log`. */
  type Request = Edit & { id: string; tab: string; at: number; document: number; log?: string };

  // What the server sends.

  /** The screen starts with the document. */
  interface Document extends Text, Rules {
    /** Messages are posted here. */
    address: string;
    id: number;
    workspace: string;
    log: string;
    name: string;
    hit: Hit | null;
  }

  /** This is where a walk through a search's hits has got to. A hit that cannot be shown has only a note. */
  interface Hit {
    number: number;
    total: number;
    link?: Ends & { key?: string };
    span?: string;
    note?: string;
  }

  /** This part of the document is sent again when a lead changes the scheme. */
  interface Rules {
    scheme: {
      stamp: string;
      /** Unlike the stamp, this stays the same when only the guidelines change. */
      definition: string;
      name: string;
      isDefault: boolean;
      chooser: "model" | "timeline" | "list";
      fillsImplied: boolean;
      ownLabels: boolean;
      /** The name of the label that "cannot tell" is, if it is one of the scheme's. */
      vague: string | null;
      /** These are HTML, or empty. */
      guidelines: string;
    };
    palettes: Record<string, Choice[]>;
    /** The values that each attribute can have, or null if it is free text. */
    choices: Record<Kind, Record<string, string[] | null>>;
  }

  /** This part of the document is sent again when a span is edited. */
  interface Text {
    shape: string;
    sentences: {
      gap: string;
      pieces: [text: string, span: string | null][];
      header: boolean;
      number: number;
      opens: boolean;
    }[];
    mentions: Span[];
    date: string | null;
    dateValue: string | null;
    warnings: string[];
  }

  interface Span {
    id: string;
    kind: Kind;
    name: string;
    start: number;
    end: number;
    sentence: number;
    details: string;
    attributes: Attributes;
    /** Whether it is a further instance of an event that is already listed. */
    repeats: boolean;
    /** The reason for which an event's attributes suggest taking it off the timeline. */
    suggested?: string;
    /** This is set if the file's way of writing events has no place for a further instance of this one. */
    single?: true;
  }

  /** A choice is one relation that a person can answer with. */
  interface Choice {
    label: string;
    key: string;
    name: string;
    phrase: string;
    picture: [aStart: number, aEnd: number, bStart: number, bEnd: number] | null;
    help: string;
    example: string;
    inTimeML: boolean;
  }

  /** A receipt says that a request is on disk, or that it was refused and must not be sent again. */
  interface Receipt {
    id: string;
    /** This says why the request was refused. It is empty if the request was carried out. */
    refused: string;
    code: Refusal | null;
    /** These are missing if the request never reached the document. */
    pair?: Pair | null;
    changed?: number;
    spans?: string[];
    /** The times whose values were worked out again. This is missing if there are none. */
    recomputed?: string[];
  }

  type Refusal =
    | "overtaken"
    | "has-links"
    | "out-of-date"
    | "gone"
    | "bad-link"
    | "bad-extent"
    | "bad-value"
    | "not-available"
    | "nothing-to-do"
    | "unfinished"
    | "unreadable"
    | "forbidden"
    | "unrecorded";

  /** A reply has no state if the server could not show the document. */
  type Reply = Variants<State | Outcome>;

  interface Outcome {
    receipts: Receipt[];
    /** After an error, the tab tries again. A notice is only shown. */
    error: string | null;
    notice?: string | null;
    /** Whether the visitor may no longer see the document. The page then runs again, and says why. */
    closed?: boolean;
  }

  /** The state is the document as it now stands, seen as the last message asked. */
  interface State extends Outcome {
    revision: number;
    progress: { links: number; answered: number; open: number; finished: boolean };
    /** These count the pairs that the scheme lists, if it does. `off` are those of events off the timeline. */
    sheet: (Record<"answered" | "implied" | "open" | "off" | "doubts", number> & { remark: string }) | null;
    rules: Rules | null;
    algebra: string;
    /** Whether the repairs and the answers that would clash were left for the next reply. */
    hurried: boolean;
    canUndo: boolean;
    canRedo: boolean;
    lastEditTab: string | null;
    fileLinks: number;
    setAside: number;
    confidences: [percent: number, proposals: number][];
    questions: Question[];
    /** The percentage of pairs that are settled, while the person completes the timeline. */
    settled: number | null;
    conflicts: Conflict[];
    conflictLimit: number | null;
    focus: PairView | null;
    span: { id: string; links: AnyLink[] } | null;
    picture: Picture | null;
    timeline: Timeline | null;
    /** The table is null if the tab already has it. */
    phrases: { stamp: string; table: Phrases | null; pending: boolean };
    links: { total: number; rows: AnyLink[] } | null;
    shape: string;
    stamp: string;
    /** The text and the standing are null if the tab already has them. */
    text: Text | null;
    standing: Standing | null;
    anchoring: Anchoring;
    team: Team | null;
    model: string;
    models: string[];
    /** The model whose predictions came in the file, and how many of them contradict others. */
    predictions: { model: string; unfit: number } | null;
    /** This is null for English. `unlinked` says that no model proposes links, and `insisted` overrules the language. */
    language: { name: string; insisted: boolean; unlinked: boolean; mayChange: boolean } | null;
    modelCautions: Record<string, Caution | undefined>;
    modelProblem: string | null;
    estimating: boolean;
    /** Whether the questions are only the first few, which can be answered while the model reads on. */
    early: boolean;
  }

  type Origin = "file" | "proposed" | "accepted" | "bulk" | "person";
  /** The origin of each span that is not the file's, whether its value is the rules', and who chose its anchor. */
  type Standing = Record<string, [origin: Origin, computed: boolean, anchorChosen?: true] | undefined>;
  type Caution = { message: string; usable: boolean };

  /** This is all that is known about one pair. */
  interface PairView extends Ends {
    key: string | null;
    question: Question | null;
    links: Link[];
    inferred: { relation: string | null; phrase: string } | null;
    why: Chain | null;
    /** Whether the scheme lists the pair. It is null if the scheme lists none. */
    listed: boolean | null;
    /** The answers that would make a conflict. */
    clashing: string[];
    details: Details;
  }

  /** The details of a pair are its SLINKs, its ALINKs and the signal of its link. */
  interface Details {
    others: OtherLink[];
    /** The types that a new link can have. There are none unless both ends are events. */
    types: OtherType[];
    signal: string | null;
    /** The signals to choose from. This is null if the pair has no link that could cite one. */
    signals: { id: string; words: string }[] | null;
  }
  type OtherType = { kind: string; relation: string; meaning: string };

  type Question = Ends & { chances: Record<string, number | undefined>; skipped: boolean } & Variants<
      | ({ kind: "proposal" } & Proposed)
      | ({ kind: "doubt"; key: string; rival: string; confidence: number } & Reasoned)
      | { kind: "probe"; most: number }
      | ({ kind: "probe"; most: number } & Proposed)
      | { kind: "pair" }
      | { kind: "dispute"; opinions: Opinion[]; rival: string | null; confidence: number | null }
      | { kind: "dispute"; opinions: Opinion[]; topic: Topic; phrase?: string }
    >;
  type Reasoned = { relation: string; phrase: string; reason: string };
  type Proposed = Reasoned & { confidence: number | null; model: string | null; signal: string | null };

  interface Link extends Ends {
    key: string;
    id: string | null;
    relation: string;
    phrase: string;
    origin: string;
    own: boolean;
    /** Whether the scheme has filled it in. Such a link is not stored, so it cannot be deleted. */
    implied: boolean;
    conflict: boolean;
    sound: boolean;
    signal: string | null;
  }

  /** `kind` says whether it is an SLINK or an ALINK. */
  type OtherLink = Omit<Link, "implied" | "conflict" | "signal"> & { kind: string };
  type AnyLink = Variants<Link | OtherLink>;

  /** A chain is the links and dates that a conflict or an inferred relation comes from. */
  type Chain = { size: number; links: Link[]; dates: { id: string; value: string }[] };
  type Conflict = Chain & { fresh: boolean; repairs: Repair[] | null };

  interface Repair extends Ends {
    remedy: "reverse" | "relabel" | "remove";
    keys: string[];
    was: string;
    relation: string | null;
    phrase: string | null;
    belief: number | null;
    follows: boolean;
    /** The number of conflicts that would remain. */
    left: number;
  }

  /** These are the words before and after each event that say what happened. */
  type Phrases = Record<string, [before: string, after: string] | undefined>;

  /** The chronology is null if the tab already has it. */
  type Timeline = { caption: string } & Variants<
    { svg: string } | { stamp: string; chronology: Chronology | null; preview: Preview | null }
  >;
  type Chronology = { dated: Group[]; apart: Group[]; undatedTimes: string[]; writing: string | null };

  /** A group is the events under one heading. Each sequence is a list of steps. */
  interface Group {
    key: string;
    title: string;
    date: string | null;
    onLine: boolean;
    /** These put an event under the heading. */
    links: Tie[];
    sequences: Entry[][][];
    loose: Entry[];
  }
  type Entry = { mentions: string[]; note?: string; after?: string; before?: string; proposed?: true };
  type Listed = { size: number; links: Link[] };
  type Preview = { move: Move } & Variants<
    { problem: string } | { digest: string; made: Listed; givingWay: Listed }
  >;

  type Picture = {
    box: [left: number, top: number, right: number, bottom: number];
    nodes: Node[];
    edges: Edge[];
    whole: boolean;
    partial: boolean;
    hidden?: number;
  };
  type Node = {
    id: string;
    label: string;
    shape: string;
    x: number;
    y: number;
    kind: Kind;
    /** The link that the last line of the label names. */
    bracket?: { ends: Pair; key: string | null };
    found?: true;
  };

  interface Edge {
    id: string;
    from: string;
    to: string;
    ends: Pair;
    label: string;
    kind: "asserted" | "proposed" | "inferred" | "conflict";
    bend: number;
    arrow: boolean;
    far?: boolean;
  }

  interface Team {
    readOnly: boolean;
    owner: string | null;
    canConfigure: boolean;
    proposalsOff: boolean;
    names: Record<string, string>;
    merge: Merge | null;
    spanDisputes: Record<string, Side[] | undefined>;
    comments: { by: string | null; pair: Pair | null; text: string }[];
  }

  interface Merge {
    agreed: number;
    leftOut: number;
    stale: boolean;
    awaited: string[];
    reopenedPairs: Pair[];
    reopenedSpans: string[];
  }

  /** An opinion is how some people answered for a disputed pair. A side is how some tagged disputed words. */
  type Opinion = { people: string[]; relation: string; phrase: string };
  type Side = { people: string[]; ids: string[]; words: string };
}
