/** Takes the place of lib/mount.js under `glassnet serve --train-in-browser`. */

import { pageOf } from "../lib/address.js";
import { mount as mountView } from "../lib/mount.js";
import { connection, overHttp } from "../lib/transport.js";
import { Router } from "./routing.js";
import { ServedPython } from "./served.js";
import { Waiting } from "./waiting.js";

export { unmount } from "../lib/mount.js";

const python = new ServedPython(follow);
const router = new Router(python, overHttp);
const waiting = new Waiting(() => python.start(), "The server trains your networks instead.");
let [lessons, hasRetried] = [null, false];

function follow() {
  if (python.failure && !python.isRefused && !hasRetried) {
    hasRetried = true; // the server may only have restarted during the download
    return python.start();
  }
  if (python.failure) python.giveUp();
  document.body.dataset.python = python.failure ? "failed" : python.isReady ? "ready" : "loading";
  if (!waiting.element.isConnected) document.querySelector(".gn-tray")?.prepend(waiting.element);
  waiting.show(python);
}

connection.python = python;
connection.carry = async (request, signal) => {
  const bytes = await router.carry(request, signal);
  // The first picture has the connection to itself. A teacher's page trains nothing here.
  if (request.view !== "place" && pageOf() !== "Teach" && !python.failure) python.start();
  return bytes;
};

// Python loads the data on screen, so that the student's first change need not wait for it.
python.ready.then(() => {
  if (router.serversRun) python.carry({ view: "preview", link: router.serversRun, step: 1 });
});

/** As in lib/mount.js. Python holds a copy of the lessons, so it starts again with a new `edition`. */
export async function mount(host, name, { edition, ...options }) {
  if (lessons && lessons !== edition) python.restart();
  lessons = edition;
  await mountView(host, name, options);
  follow();
}
