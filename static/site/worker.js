/** The Web Worker in which Python answers. See nn_core/publishing/in_browser.py, and python.js. */

import { fetchFile } from "./fetching.js";

const PACKAGES = "/glassnet";
let desk;

/** The bytes of some files, by name, with word of the progress. */
async function fetchAll(what, files, root) {
  const entries = Object.entries(files);
  const size = entries.reduce((sum, [, file]) => sum + file.size, 0);
  let done = 0;
  const onPiece = (bytes) => {
    done += bytes;
    postMessage({ loading: { what, size, done } });
  };
  const get = async ([name, { url }]) => [name, await fetchFile(new URL(url, root), onPiece)];
  return Object.fromEntries(await Promise.all(entries.map(get)));
}

async function startPython({ root, loader, runtime }) {
  const [{ loadPyodide }, files] = await Promise.all([
    import(new URL(loader, root)),
    fetchAll("Python", runtime, root),
  ]);
  const asUrl = (bytes, type) => URL.createObjectURL(new Blob([bytes], { type }));
  // Pyodide can be handed every file but its WebAssembly, which it fetches by a fixed name.
  const [wasm, { fetch }] = [asUrl(files.python, "application/wasm"), self];
  self.fetch = (url, ...rest) => fetch(String(url).endsWith(".asm.wasm") ? wasm : url, ...rest);
  await WebAssembly.compile(files.python); // Pyodide would wait for ever if the browser refused it
  const python = await loadPyodide({
    indexURL: root,
    packageBaseUrl: root,
    lockFileContents: JSON.parse(new TextDecoder().decode(files.lock)),
    stdLibURL: asUrl(files.library),
    createPyodideModule: (await import(asUrl(files.emscripten, "text/javascript"))).default,
    env: { PYTHONPATH: PACKAGES, PYTHONDONTWRITEBYTECODE: "1", PYTHONOPTIMIZE: "2" },
  });
  for (const name of ["packages", "glassnet"]) {
    python.unpackArchive(files[name], "zip", { extractDir: PACKAGES });
  }
  python.pyimport("importlib").invalidate_caches();
  return python;
}

/** A function that puts a file of data in Python's reach, once, trying until it has come. */
function dataFetcher(python, { root, data }) {
  const fetched = new Map();
  const get = async (path, file) => {
    for (;;) {
      const files = await fetchAll("the images", { file }, root).catch(() => null);
      postMessage({ loading: files ? null : { what: "the images", isStuck: true } });
      if (files) return python.FS.writeFile(path, files.file) ?? true;
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
  };
  return async (path) => {
    const file = data[path.slice(PACKAGES.length + 1)];
    if (file && !fetched.has(path)) fetched.set(path, get(path, file));
    return fetched.get(path) ?? false;
  };
}

function reply(number, answer) {
  const bytes = answer.toJs();
  postMessage({ number, bytes }, [bytes.buffer]);
}

async function start(site) {
  try {
    const python = await startPython(site);
    python.FS.mkdirTree(`${PACKAGES}/nn_core/data`);
    desk = python.pyimport("nn_core.publishing.in_browser").Desk(dataFetcher(python, site));
    postMessage({ isReady: true });
  } catch (error) {
    postMessage({ failure: String(error.message ?? error) });
  }
}

self.onmessage = ({ data: { site, number, request } }) => {
  if (site) start(site);
  else if (request) desk.ask(number, request, reply);
  else desk.cancel(number);
};
