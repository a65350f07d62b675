/** The Web Worker in which Python answers. See nn_core/publishing/in_browser.py, and python.js. */

import { fetchFile } from "./fetching.js";

const PACKAGES = "/glassnet";
const DATA = `${PACKAGES}/nn_core/data/`;
let desk;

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

/** A function that puts a file of data in Python's reach, once, trying until it has come. */
function dataFetcher(python, { root, data }) {
  const [fetched, awaited, done] = [new Map(), new Set(), new Map()];
  let isStuck = false;
  const report = () => {
    const sum = (of) => [...awaited].reduce((total, name) => total + of(name), 0);
    const [size, have] = [sum((name) => data[name].size), sum((name) => done.get(name) ?? 0)];
    postMessage({ loading: size ? { what: "data", size, done: have, isStuck } : null });
  };
  const get = async (name) => {
    const { url, next } = data[name];
    const onPiece = (bytes) => {
      done.set(name, done.get(name) + bytes);
      isStuck = false;
      if (awaited.has(name)) report();
    };
    for (;;) {
      done.set(name, 0);
      const bytes = await fetchFile(new URL(url, root), onPiece).catch(() => null);
      if (bytes) {
        python.FS.writeFile(DATA + name, bytes, { canOwn: true });
        return next && void once(next);
      }
      isStuck = true;
      report();
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
  };
  const once = (name) => fetched.get(name) ?? fetched.set(name, get(name)).get(name);
  return async (path) => {
    const name = path.slice(DATA.length);
    if (!path.startsWith(DATA) || !Object.hasOwn(data, name)) return false;
    const coming = once(name);
    awaited.add(name);
    report();
    await coming;
    awaited.delete(name);
    report();
    return true;
  };
}

function reply(number, answer) {
  const bytes = answer.toJs();
  postMessage({ number, bytes }, [bytes.buffer]);
}

async function start(site) {
  try {
    const python = await startPython(site);
    python.FS.mkdirTree(DATA);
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
