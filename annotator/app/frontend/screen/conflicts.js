import { chainRows, chainSentences, isInFocus } from "./chains.js";
import { count, el, refill } from "./dom.js";

const REPAIRS_SHOWN = 3;
const REMEDIES = { reverse: "Reverse", relabel: "Relabel", remove: "Remove" };

/** Each conflict in words, with its repairs and the sentences that it comes from. */
export function renderConflicts(node, session, text) {
  const { conflicts, conflictLimit } = session.state;
  node.hidden = !conflicts.length;
  const rebuilt = refill(node, [conflicts, session.finished], () => [
    conflicts.map((conflict) => section(conflict, session, text)),
    conflictLimit &&
      el("h2", {}, `There are more than these ${conflictLimit}. They will show as these are resolved.`),
  ]);
  if (rebuilt) session.preview = null;
  if (rebuilt && conflicts[0]?.fresh) node.scrollTop = 0;
  // A repair was checked against the links as they were.
  for (const button of node.querySelectorAll(".repair"))
    button.disabled = session.finished || session.pending.length > 0;
  const links = conflicts.flatMap((conflict) => conflict.links);
  node.querySelectorAll(".clash > :first-child").forEach((button, at) => {
    const current = String(isInFocus(links[at], session));
    if (current === "true" && button.ariaCurrent !== current) button.scrollIntoView({ block: "nearest" });
    button.ariaCurrent = current;
  });
}

function section(conflict, session, text) {
  const { size, fresh, dates, links, repairs } = conflict;
  const claim =
    size === 1 ? "this link cannot hold" : `these ${size} links cannot ${size === 2 ? "both" : "all"} hold`;
  const heading = fresh ? `After your last edit, ${claim}` : `T${claim.slice(1)}`;
  const buttons = repairs?.map((repair) => repairButton(repair, session, text));
  return el(
    "section",
    { class: "conflict" },
    el("h2", {}, `✕ ${heading}${dates.length ? ", given the dates" : ""}`),
    chainRows(conflict, session, text),
    buttons
      ? [
          buttons.slice(0, REPAIRS_SHOWN),
          buttons.length > REPAIRS_SHOWN &&
            el("details", {}, el("summary", {}, "More repairs"), buttons.slice(REPAIRS_SHOWN)),
        ]
      : el("button", { onclick: () => session.look(links[0]) }, "Show repairs"),
    chainSentences(conflict, session, text),
  );
}

function repairButton(repair, session, text) {
  const { remedy, source, target, was, phrase, belief, follows, keys, left } = repair;
  const [a, b] = [source, target].map((id) => el("b", {}, text.name(id)));
  const effects = [
    keys.length > 1 && `changes ${keys.length} links that say the same`,
    left ? `leaves ${count(left, "conflict")}` : "leaves no conflict",
    follows && "follows from the rest",
    belief !== null && `the model gives ${belief}% to ${phrase ? "this" : "its being wrong"}`,
  ];
  const preview = (shown) => () => {
    session.preview = shown;
    session.changed();
  };
  return el(
    "button",
    {
      class: "repair",
      onclick: () => session.repair(repair),
      ...{ onmouseenter: preview(repair), onfocus: preview(repair) },
      ...{ onmouseleave: preview(null), onblur: preview(null) },
    },
    el("strong", {}, REMEDIES[remedy]),
    el(
      "span",
      {},
      phrase
        ? [a, " ", el("del", {}, was), " ", el("ins", {}, phrase), " ", b]
        : el("del", {}, a, ` ${was} `, b),
    ),
    el("small", { class: "faint" }, effects.filter(Boolean).join(" · ")),
  );
}
