const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const WORD = /[\p{L}\p{M}]+/gu;
const QUOTED = /(?<=“)[^“”]+(?=”)/g;

/**
 * Return the direction of most of a text's words. The browser's own rule goes by the first letter, and would turn
 * round an Arabic paragraph that opens with a name in Latin letters.
 * @param {string} text @returns {"ltr" | "rtl"}
 */
export function directionOf(text) {
  if (!RIGHT_TO_LEFT.test(text)) return "ltr";
  const words = text.match(WORD) ?? [];
  return 2 * words.filter((word) => RIGHT_TO_LEFT.test(word)).length >= words.length ? "rtl" : "ltr";
}

/**
 * Keep right-to-left words from changing places with what stands beside them. Other words are unchanged.
 * @param {string} words
 */
export const isolated = (words) => (RIGHT_TO_LEFT.test(words) ? `\u2067${words}\u2069` : words);

/** Apply `isolated` to whatever a message has in “quotation marks”. @param {string} message */
export const withQuotesIsolated = (message) => message.replace(QUOTED, isolated);
