/** The Web Worker in which Python answers. See nn_core/publishing/in_browser.py, and python.js. */

import { DataFetcher } from "./data-fetcher.js";
import { fetchFile } from "./fetching.js";

const PACKAGES = "/glassnet";
let [desk, fetcher] = [];

/** The bytes of the runtime's files, by name, with word of the progress. */
async function fetchAll(files, root) {
  const entries = Object.entries(files);
  const size = entries.reduce((sum, [, file]) => sum + file.size, 0);
  let done = 0;
  const onPiece = (bytes) => {
    done += bytes;
    postMessage({ loading: { what: "Python", size, done } });
  };
  const get = async ([name, { url }]) => [name, await fetchFile(new URL(url, root), onPiece)];
  return Object.fromEntries(await Promise.all(entries.map(get)));
}

async function startPython({ root, loader, runtime }) {
  const [{ loadPyodide }, files] = await Promise.all([
    import(new URL(loader, root)),
    fetchAll(runtime, root),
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
  python.pyimport("nn_core.publishing.simd").install();
  return python;
}

function reply(number, answer) {
  const bytes = answer.toJs();
  fetcher.forget(number);
  postMessage({ number, bytes }, [bytes.buffer]);
}

async function start(site) {
  try {
    const python = await startPython(site);
    fetcher = new DataFetcher(python, `${PACKAGES}/nn_core/data/`, site);
    // A print is posted at once, so it is seen even if an endless loop comes after it.
    const print = (exercise, line, text) => postMessage({ printed: { exercise, line, text } });
    const { Desk } = python.pyimport("nn_core.publishing.in_browser");
    desk = Desk(fetcher.fetch.bind(fetcher), print);
    postMessage({ isReady: true });
  } catch (error) {
    postMessage({ failure: String(error.message ?? error) });
  }
}

self.onmessage = ({ data: { site, number, request } }) => {
  if (site) return start(site);
  if (request) return desk.ask(number, request, reply);
  desk.cancel(number);
  fetcher.forget(number);
};
