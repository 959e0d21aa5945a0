// Streamlit calls this with each reply. The screen may mount before it or after it, so both meet on the window.
/** @param {Component<Wire.Reply>} component */
export default function relay({ data, setStateValue }) {
  window.tlinkerChannel = { reply: data, send: (message) => setStateValue("message", message) };
  window.dispatchEvent(new Event("tlinker-reply"));
}
