import { button, open } from "./dialogs.js";
import { count, el, endsOf, refill, required, samePair } from "./dom.js";
import { hasThirdSide } from "./other-links.js";

/** Each side of a dispute has one of these keys, which are under the right hand. */
const KEYS = ["J", "K", "L", "H"];

const NAME_START = 8;
const NAME_END = 5;

/**
 * A long name keeps both its ends, which tell people apart, and leaves room for what they said.
 * @param {string} name
 */
function shortName(name) {
  const letters = Array.from(new Intl.Segmenter().segment(name), ({ segment }) => segment);
  if (letters.length <= NAME_START + 1 + NAME_END) return name;
  return [...letters.slice(0, NAME_START), "…", ...letters.slice(-NAME_END)].join("");
}

/**
 * A side without people is what the adjudicator had before merging again.
 * @param {Session} session @param {string[]} people
 */
function who({ team }, people) {
  const { names } = required(team);
  const everyone = Object.values(names);
  const shown = new Set(everyone.map(shortName)).size === everyone.length ? shortName : String;
  return people.map((person) => shown(names[person])).join(", ") || "Earlier decision";
}

/**
 * Make a row of actions for each side of the dispute on screen.
 * @template {{ people: string[] }} T @param {Session} session @param {T[]} sides
 * @param {(side: T) => string} words @returns {ActionRow[]}
 */
export function sideActions(session, sides, words = () => "") {
  return sides
    .slice(0, KEYS.length)
    .map((side, at) => [`take-${at}`, KEYS[at], `${who(session, side.people)}${words(side)}`]);
}

/** @param {Session} session @param {Wire.Side[]} sides */
export function sideLines(session, sides) {
  return sides.map(({ people, words }) =>
    el("p", { class: "reason", title: words }, el("b", {}, `${who(session, people)}: `), words),
  );
}

/** @param {string} key @param {Session} session */
export function teamCommandFor(key, session) {
  const { team, spans } = session;
  if (team && key === "F") return "comment";
  if (key === "L" && !hasThirdSide(session)) return null;
  return team?.merge && !spans.active && KEYS.includes(key) ? `take-${KEYS.indexOf(key)}` : null;
}

/** @param {Session} session @param {HTMLDialogElement} dialog @param {TextPane} text */
export function teamCommands(session, dialog, text) {
  const take = (/** @type {number} */ at) => () =>
    session.spans.active ? session.spans.decide(at) : session.takeSide(at);
  return {
    ...Object.fromEntries(KEYS.map((_, at) => [`take-${at}`, take(at)])),
    comment: () => session.team?.readOnly || writeComment(dialog, session, text),
    merge: () => {
      if (session.finished) session.setFinished(false);
      session.bulk({ action: "merge" });
    },
  };
}

/**
 * Draw the line that says whose work this is, and the comments.
 * @param {Root} root @param {Session} session @param {TextPane} text
 */
export function renderTeam(root, session, text) {
  const { team, focus } = session;
  root.querySelector("[data-command=comment]").hidden = !team || team.readOnly;
  const [banner, list] = [root.querySelector("#banner"), root.querySelector("#comments")];
  const words = team && bannerWords(team);
  banner.hidden = !words;
  root.querySelector("#actions").classList.toggle("adjudicating", Boolean(team?.merge));
  const reopened = team?.merge && !team.merge.stale ? reopenedItems(session, text) : [];
  refill(banner, [words, reopened], () => [
    el("span", { class: "words" }, words),
    team?.merge?.stale &&
      !team.merge.awaited.length &&
      el("button", { "data-command": "merge" }, "Merge again"),
    reopened.length > 0 &&
      el(
        "span",
        { id: "reopened" },
        el("b", {}, "Reopened:"),
        reopened.map(({ label, show }) => el("button", { class: "quiet", onclick: show }, label)),
      ),
  ]);
  const comments = (team?.comments ?? [])
    .map((comment) => ({ ...comment, current: samePair(comment.pair && endsOf(comment.pair), focus) }))
    .sort((first, second) => Number(second.current) - Number(first.current));
  list.hidden = !comments.length;
  refill(list, comments, () =>
    comments.map(({ by, pair, text: said, current }) =>
      el(
        "p",
        { "aria-current": String(current) },
        el("b", {}, by ?? "Your comment"),
        " on ",
        pair
          ? el("button", { class: "quiet", onclick: () => session.look(endsOf(pair)) }, pairWords(pair, text))
          : "the document",
        ": ",
        el("bdi", {}, said),
      ),
    ),
  );
}

/**
 * In an adjudication, this dialog replaces the one for accepting proposals in bulk.
 * @param {HTMLDialogElement} dialog @param {Session} session
 */
export function showPreference(dialog, session) {
  const { progress, revision: seen } = session.state;
  const left = progress.open;
  open(
    dialog,
    el("h2", {}, left ? `Decide ${count(left, "dispute")} at once` : "No disputes are left"),
    el(
      "p",
      {},
      "Take one person's answers. Where one would make a conflict, another answer that fits is taken, or none. They are recorded as decided in bulk, and one undo takes them all back.",
    ),
    el(
      "div",
      { class: "buttons" },
      left > 0 &&
        Object.entries(required(session.team).names).map(([person, name]) =>
          button(dialog, `Follow ${name}`, () => session.bulk({ action: "prefer", person, seen })),
        ),
      button(dialog, "Cancel", null, { autofocus: "" }),
    ),
  );
}

/** @param {Wire.Team} team */
function bannerWords({ merge, readOnly, owner, names, proposalsOff }) {
  if (readOnly)
    return owner
      ? `The work of ${owner}. You can read it, but not change it.`
      : "This document is assigned to others. This is the version from before, to read only.";
  if (!merge) return proposalsOff && "Your lead has switched proposals off for this document.";
  const list = (/** @type {string[]} */ people) => new Intl.ListFormat("en-GB").format(people);
  if (merge.stale) {
    const next = merge.awaited.length
      ? `You can merge again once it is finished by ${list(merge.awaited)}.`
      : "Merging again keeps your decisions and edits, and asks again where the work under one has changed.";
    return `The annotators or their work have changed since the merge. ${next}`;
  }
  const lost = merge.leftOut
    ? ` ${count(merge.leftOut, "span")} had no place in this text, nor their links.`
    : "";
  return `Adjudicating ${list(Object.values(names))}. ${count(merge.agreed, "link")} merged without a question.${lost}`;
}

/** @param {Wire.Pair} pair @param {TextPane} text */
const pairWords = (pair, text) => pair.map((id) => `“${text.name(id)}”`).join(" and ");

/**
 * List the decisions that merging again has reopened, and that are still open.
 * @param {Session} session @param {TextPane} text
 */
function reopenedItems(session, text) {
  const { reopenedSpans, reopenedPairs } = required(session.team?.merge);
  return [
    ...reopenedSpans.map((id) => ({ id, label: `“${text.name(id)}”`, show: () => session.spans.show(id) })),
    ...reopenedPairs.map(([source, target]) => ({
      id: [source, target],
      label: pairWords([source, target], text),
      show: () => session.look({ source, target }),
    })),
  ];
}

/** @param {HTMLDialogElement} dialog @param {Session} session @param {TextPane} text */
function writeComment(dialog, session, text) {
  const { focus, team } = session;
  /** @type {(Wire.Pair | null)[]} */
  const subjects = focus ? [[focus.source, focus.target], null] : [null];
  const own = (/** @type {Wire.Pair | null} */ about) =>
    team?.comments.find(({ by, pair }) => !by && String(pair?.toSorted()) === String(about?.toSorted()))
      ?.text ?? "";
  const area = el(
    "textarea",
    { rows: 4, maxlength: 5000, autofocus: "", dir: "auto", "aria-label": "Comment" },
    document.createTextNode(own(subjects[0])),
  );
  const subject = el(
    "select",
    { "aria-label": "Subject" },
    subjects.map((pair) => el("option", {}, pair ? `On ${pairWords(pair, text)}` : "On the whole document")),
  );
  const about = () => subjects[subject.selectedIndex];
  subject.addEventListener("change", () => {
    if (subjects.some((pair) => area.value === own(pair))) area.value = own(about());
  });
  const save = button(dialog, "Save the comment", () => session.comment(about(), area.value), {
    class: "primary",
  });
  area.addEventListener(
    "keydown",
    ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && save.click(),
  );
  open(
    dialog,
    el("h2", {}, "Comment"),
    subject,
    area,
    el(
      "p",
      { class: "faint" },
      "Your lead and the adjudicators can read it; other annotators cannot. Save an empty one to remove it.",
    ),
    el("div", { class: "buttons" }, save, button(dialog, "Cancel")),
  );
}

/** Say what merging again did, and turn to the first thing that it asks. @param {Session} session */
export function merged(session) {
  const { reopenedSpans, reopenedPairs } = required(session.team?.merge);
  const reopened = reopenedPairs.length + reopenedSpans.length;
  const left = session.state.progress.open;
  const kept = reopened
    ? `${count(reopened, "decision")} reopened, as the work under ${reopened === 1 ? "it" : "them"} changed; the rest stay`
    : "All your decisions and edits stay";
  session.notify(`Merged again. ${kept}. ${count(left, "dispute")} to decide. U undoes the merge.`);
  const spansFirst = reopenedSpans.length || (session.spans.unreviewed.length && !reopenedPairs.length);
  session.ask(spansFirst ? "spans" : "review");
}
