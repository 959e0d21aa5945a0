// Streamlit takes a component's code as one string. This turns the files of screen/ back into modules.
const addresses = new Map();

/** @param {string} name @returns {string} */
function addressOf(name) {
  if (!addresses.has(name)) {
    const source = SOURCES[name].replace(
      /from "\.\/([\w-]+\.js)"/g,
      (_, other) => `from "${addressOf(other)}"`,
    );
    addresses.set(name, URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  }
  return addresses.get(name);
}

/** @param {Component<Uint8Array>} component */
export default function mount({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".screen");
  /** @type {Wire.Document} */
  const source = JSON.parse(new TextDecoder().decode(data));
  root.command = (name, view) => setTriggerValue("command", { name, view });
  root.started ??= import(addressOf("main.js")).then(({ start }) => start(root, source));
  root.started.then((screen) => screen.follow(source.hit));
}
