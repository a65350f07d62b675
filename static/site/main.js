/** Starts a published site. */

import { follow } from "../lib/address.js";
import { connection } from "../lib/transport.js";
import { Carrier } from "./carrier.js";
import { Frame } from "./frame.js";
import { Python } from "./python.js";
import { Waiting } from "./waiting.js";

const site = JSON.parse(document.getElementById("site").text);
site.root = new URL("./", document.baseURI).href;

const waiting = new Waiting(() => python.start());
const python = new Python(site, () => waiting.show(python));
const carrier = new Carrier(site, python);
connection.python = python;
connection.carry = async (request, signal) => {
  const bytes = await carrier.carry(request, signal);
  // The first picture has the connection to itself. Python loads behind it.
  if (!/^place$|-page$/.test(request.view) && !python.failure) python.start();
  return bytes;
};

document.body.classList.add("gn");
const frame = new Frame(document.body, site);
frame.tray.append(waiting.element);
follow();

python.ready.then(() => {
  document.body.dataset.python = "ready";
  // Browsers allow this over https, and on the visitor's own computer.
  navigator.serviceWorker?.register(new URL(site.offline, site.root)).catch(() => {});
});
