// Loads a vendored library once.
const loaded = new Map();

function load(path, tag, attributes) {
  if (!loaded.has(path)) {
    const url = new URL(`../vendor/${path}`, import.meta.url);
    const node = Object.assign(document.createElement(tag), attributes(url));
    loaded.set(path, new Promise((onload, onerror) => Object.assign(node, { onload, onerror })));
    document.head.append(node);
  }
  return loaded.get(path);
}

export const loadScript = (path) => load(path, "script", (src) => ({ src }));
export const loadStyle = (path) => load(path, "link", (href) => ({ rel: "stylesheet", href }));
