// Follows pyvis's bundled vis-network script, which defines `vis` on the window.
export default function announce() {
  window.dispatchEvent(new Event("tlinker-library"));
}
