/** Enough of a browser for the modules that keep a visitor's work. Import it before them. */

const [listeners, steps] = [[], []];

function fire(type, event) {
  const heard = listeners.filter((each) => each.type === type);
  for (const { listener } of heard) listener(event);
}

function replaceState(_, __, url) {
  globalThis.location = new URL(url, location);
}

Object.assign(globalThis, {
  location: new URL("http://127.0.0.1/"),
  document: { baseURI: "http://127.0.0.1/" },
  PopStateEvent: Event,
  addEventListener: (type, listener) => listeners.push({ type, listener }),
  dispatchEvent: (event) => fire(event.type, event),
  setInterval() {},
  history: {
    replaceState,
    pushState(...change) {
      steps.push(location);
      replaceState(...change);
    },
    back() {
      globalThis.location = steps.pop();
      fire("popstate", { isTrusted: true });
    },
  },
});
