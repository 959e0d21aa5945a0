/**
 * Return the buttons under a pair's card that edit its SLINKs, its ALINKs and its link's signal.
 * @param {Session} _session @returns {ActionRow[]}
 */
export function otherLinkActions(_session) {
  return [];
}
