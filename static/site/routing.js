/** The carrier of `glassnet serve --train-in-browser`: it picks the server or the browser's Python. */

import { unpack } from "../lib/wire.js";

// These train nothing, or need what only the server has: rooms, uploads and matplotlib.
const SERVER_VIEWS = [
  ...["place", "keep", "qr", "glossary", "lessons", "lesson", "glimpse", "own-sheet", "worksheet"],
  ...["board", "board-code", "backdrop", "seat"],
  ...["homework-choices", "restore", "give-hand-ins", "marks", "marks-file"],
  ...["exercises", "exercises-file", "picture-folders"],
];
const SERVER_FILES = ["figures", "animation", "png", "svg", "frameworks"]; // the last, for ONNX
// While Python loads, the server may train for these: see nn_core/publishing/stand_in.py.
const FIRST_SCREENS = ["run", "landscape", "layers", "filters", "walk", "sweep-layout"];
// `reader` trains the network that the other two read with, so all three go to one place.
const DRAW_VIEWS = ["pad", "mistakes", "reader"];

function hasTable(link) {
  const parameters = new URLSearchParams(link);
  const dataset = parameters.get("set_dataset") ?? parameters.get("dataset");
  return dataset === "table" || parameters.getAll("pin").some(hasTable);
}

function isForServer({ view, link, kind, student }) {
  const parameters = new URLSearchParams(link);
  if (SERVER_VIEWS.includes(view) || SERVER_FILES.includes(kind)) return true;
  if (view === "homework") return student === undefined; // only a student's own runs are trained
  if (view === "walk" && parameters.get("network") !== "run") return true;
  if (DRAW_VIEWS.includes(view)) return parameters.has("model") || parameters.has("picture");
  return hasTable(link);
}

export class Router {
  #begun = new Map(); // by view, the link at which the server last stood in
  #beyond = new Set(); // what the browser's Python has said that it cannot do

  /**
   * @param {import("./served.js").ServedPython} python
   * @param server a carrier, as `connection.carry` in lib/transport.js
   */
  constructor(python, server) {
    Object.assign(this, { python, server });
  }

  /** The link of the run that the server is playing, if it is. */
  get serversRun() {
    return this.#begun.get("run");
  }

  /** Resolves to null if the server leaves the request to the browser. */
  async #standIn(request, signal) {
    const { view, link = "" } = request;
    const [isLoading, begun] = [!this.python.isReady, this.#begun.get(view)];
    if (isLoading && ["pad", "mistakes"].includes(view)) return this.server(request, signal);
    if (!FIRST_SCREENS.includes(view) || (!isLoading && begun === undefined)) return null;
    // Once Python is ready, it also takes over from a server that is out of reach.
    const bytes = await this.server({ ...request, isLoading, begun }, signal).catch((error) => {
      if (isLoading || signal?.aborted) throw error;
    });
    const isTaken = bytes && !unpack(bytes).header.declined;
    if (isTaken) this.#begun.set(view, link);
    else this.#begun.delete(view);
    return isTaken ? bytes : null;
  }

  /** Resolves to null if Python could not start, or lacks a library or an upload. */
  async #inBrowser(request, signal, task) {
    const bytes = this.python.failure ? null : await this.python.carry(request, signal);
    if (!bytes) return null;
    const { problem, gone } = unpack(bytes).header;
    if (problem && problem === this.python.needsApp) this.#beyond.add(task);
    return gone || this.#beyond.has(task) ? null : bytes;
  }

  /** As `connection.carry` in lib/transport.js. */
  async carry(request, signal) {
    const task = DRAW_VIEWS.includes(request.view) ? "draw" : `${request.view} ${request.kind}`;
    if (this.python.failure || this.#beyond.has(task) || isForServer(request)) {
      return this.server(request, signal);
    }
    return (
      (await this.#standIn(request, signal)) ??
      (await this.#inBrowser(request, signal, task)) ??
      this.server(request, signal)
    );
  }
}
