import { required } from "./dom.js";

// Scripts that are written without spaces have no word to extend a selection to.
const LETTER = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}]/u;

/**
 * Return the selection in `pane` as a range, if there is one. The ordinary call cannot see into a shadow root.
 * @param {HTMLElement} pane
 */
export function selectedRange(pane) {
  const found = rangeWithin(/** @type {ShadowRoot} */ (pane.getRootNode()));
  if (!found || !pane.contains(found.startContainer) || !pane.contains(found.endContainer)) return null;
  const range = new Range();
  range.setStart(found.startContainer, found.startOffset);
  range.setEnd(found.endContainer, found.endOffset);
  return range.collapsed ? null : range;
}

/** @param {ShadowRoot} shadow */
function rangeWithin(shadow) {
  const selection = required(document.getSelection());
  if (!selection.getComposedRanges) {
    const own = shadow.getSelection?.() ?? selection;
    return own.rangeCount ? own.getRangeAt(0) : null;
  }
  try {
    return selection.getComposedRanges({ shadowRoots: [shadow] })[0];
  } catch {
    // Safari 17 takes the shadow root itself.
    return selection.getComposedRanges(/** @type {object} */ (shadow))[0];
  }
}

/**
 * Tidy the UTF-16 offsets of a selection in `text`, and give them as the code points that the server counts.
 * Unless it is to be `exact`, a word that is partly selected is taken whole.
 * @param {string} text @param {number} from @param {number} to @param {boolean} exact
 * @returns {SelectedWords | null}
 */
export function toExtent(text, from, to, exact) {
  const picked = text.slice(from, to);
  let start = from + picked.length - picked.trimStart().length;
  let end = start + picked.trim().length;
  if (start === end) return null;
  const joined = (/** @type {number} */ at) =>
    !exact && LETTER.test(text[at - 1] ?? "") && LETTER.test(text[at] ?? "");
  while (joined(start)) start--;
  while (joined(end)) end++;
  const quote = text.slice(start, end);
  const before = [...text.slice(0, start)].length;
  return { units: [start, end], extent: [before, before + [...quote].length], quote };
}
