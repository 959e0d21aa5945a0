/** This keeps a tab's mode and view of one document across a reload. Losing them does no harm. */
export class Remembered {
  /** @type {string | null} What was last stored. It is null until the stored view has been restored. */
  stored = null;

  /** @param {Session} session */
  constructor(session) {
    const { workspace, id, log } = session.source;
    this.session = session;
    this.key = `tlinker-view ${workspace} ${id} ${log}`;
  }

  /** The first call restores the view, and later ones store it. */
  update() {
    const { session } = this;
    const { mode, panel, arranging } = session;
    const now = JSON.stringify({ mode, panel, bars: arranging.bars, expanded: arranging.expanded });
    const [isFirst, isSame] = [this.stored === null, this.stored === now];
    this.stored = now;
    try {
      const earlier = isFirst && sessionStorage.getItem(this.key);
      if (earlier && earlier !== now) this.#restore(JSON.parse(earlier));
      else if (!isFirst && !isSame) sessionStorage.setItem(this.key, now);
    } catch (error) {
      // A browser may forbid storage.
      if (!(error instanceof DOMException)) throw error;
    }
  }

  /** @param {{ mode: Wire.Mode, panel: Wire.Panel, bars: boolean, expanded: boolean }} view */
  #restore({ mode, panel, bars, expanded }) {
    const { session } = this;
    if (mode !== session.mode) session.ask(mode);
    Object.assign(session.arranging, { bars, expanded });
    if (expanded && panel === "timeline") session.spans.close();
    session.show({ panel });
  }
}
