/** Starts a run that was saved as one HTML file: see nn_core/live/one_file.py. */

import { go, link } from "../lib/address.js";
import { readTheme } from "../lib/colours.js";
import { el } from "../lib/dom.js";
import { connection } from "../lib/transport.js";
import Player from "../player/player.js";
import { plainAnswer, replayRun } from "./replay.js";

const recording = JSON.parse(document.getElementById("recording").text);
const decoded = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
const films = new Map(Object.entries(recording.films).map(([name, text]) => [name, decoded(text)]));

connection.carry = async (request) => {
  if (request.view === "place") return plainAnswer({ notes: [] });
  if (request.view !== "run") return plainAnswer({ problem: "A saved page cannot work this out." });
  const weights = new URLSearchParams(request.link).get("weights");
  return replayRun(films.get(weights) ?? films.get(""), request);
};

const root = document.querySelector("main").appendChild(el("div", { class: "gn" }));
readTheme(root);
go(link() || recording.link, { replace: true });
const player = new Player(root, recording.player);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  readTheme(root);
  player.retheme();
});
