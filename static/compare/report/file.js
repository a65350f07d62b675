/** A report as one HTML file, with its figures inside it and no script. */

import { meaningOf } from "../../charts/thumbnail.js";
import { el } from "../../lib/dom.js";

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
const STYLE = `
html { background: #fff; color: #18212c; color-scheme: only light; }
body { max-width: 58rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere;
  font: 1rem/1.45 system-ui, sans-serif; print-color-adjust: exact; }
h1 { margin: 0; font-size: 1.8em; line-height: 1.2; }
h2 { margin: 1.5em 0 0.5em; border-bottom: 1px solid #c3ccd8; font-size: 1.25em; }
h3 { margin: 1.2em 0 0.3em; font-size: 1em; }
h2, h3, h2 + .note { break-after: avoid; }
p { margin: 0.6em 0; }
.words p { margin: 0.9em 0; white-space: pre-wrap; }
.note, figcaption { color: #505d6c; font-size: 0.9em; }
.result { margin-top: 1em; padding: 0.3em 1em; border-left: 4px solid #1766b0; background: #f1f4f8; }
.result b { font-size: 1.15em; }
.wide { overflow-x: auto; }
table { width: 100%; min-width: calc(9em + 8em * var(--runs)); table-layout: fixed;
  border-collapse: collapse; font-size: 0.95em; }
th, td { padding: 0.25em 0.5em; border-bottom: 1px solid #e2e7ed;
  text-align: left; vertical-align: top; }
tr > :first-child { width: min(11em, 30vw); }
tbody th { font-weight: 400; }
.differs { background: #fff3d6; font-weight: 700; }
.final { background: #f1f4f8; font-weight: 700; }
dl { margin: 0; columns: 15em; font-size: 0.95em; }
dl div { display: flex; justify-content: space-between; gap: 1em; padding: 0.15em 0.5em;
  border-bottom: 1px solid #e2e7ed; }
dd { margin: 0; text-align: right; }
figure { margin: 0.8em 0 0; }
img { max-width: 100%; height: auto; }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(max(12rem, 30%), 1fr));
  gap: 0 0.5em; }
table, tr, figure, dl div, .result, .run { break-inside: avoid; }
@page { margin: 16mm; }
@media print { body { margin: 0; padding: 0; font-size: 10pt; } table { min-width: 0; } }
`;

const note = (text) => el("p", { class: "note" }, text);
const section = (title, ...content) => el("section", {}, el("h2", {}, title), ...content);
const figure = ({ title, image }) =>
  el("figure", {}, el("figcaption", {}, title), el("img", image));

/** A table with a column for each of the runs' `names`. `cells(row)` makes a row's cells. */
function table(names, rows, cells) {
  const head = el("tr", {}, el("td"), ...names.map((name) => el("th", { scope: "col" }, name)));
  const line = (row) => el("tr", {}, el("th", { scope: "row" }, row.label), ...cells(row));
  const body = el("tbody", {}, ...rows.map(line));
  const heading = names.length ? el("thead", {}, head) : null;
  return el(
    "div",
    { class: "wide" },
    el("table", { style: `--runs: ${names.length}` }, heading, body),
  );
}

/** A cell for each run, which has the class `mark` if `isMarked(text, column)`. */
function cellsOf({ cells }, mark, isMarked) {
  return cells.map((text, at) => el("td", { class: isMarked(text, at) && mark }, text));
}

/** The rows in which the runs differ, with what differs from the `base` run marked. */
function differences(names, rows, base) {
  const differing = rows.filter((row) => row.differs);
  if (!differing.length) return [];
  const hasDash = differing.some(({ cells }) => cells.includes("–"));
  const dash = hasDash ? " A dash marks what does not apply to a run." : "";
  return [
    el("h3", {}, "Where the runs differ"),
    table(names, differing, (row) => cellsOf(row, "differs", (text) => text !== row.cells[base])),
    note(`Values in bold differ from those of ${names[base].replace("Run", "run")}.${dash}`),
  ];
}

/** The rows that the runs share, drawn by `draw(rows)`, and headed if others differ. */
function shared(rows, draw) {
  const same = rows.filter((row) => !row.differs);
  if (!same.length) return [];
  return [same.length < rows.length && el("h3", {}, "The same in every run"), draw(same)];
}

const asTable = (rows) => table([], rows, ({ cells }) => [el("td", {}, cells[0])]);
const pair = ({ label, cells }) => el("div", {}, el("dt", {}, label), el("dd", {}, cells[0]));
const asList = (rows) => el("dl", {}, ...rows.map(pair));

function heading({ title, name, student }) {
  const day = new Date().toLocaleDateString("en-GB", { dateStyle: "long" });
  const parts = [name.trim(), student.trim() && `ID ${student.trim()}`, day].filter(Boolean);
  const line = parts.flatMap((part) => [" · ", el("bdi", {}, part)]).slice(1);
  return el("header", {}, el("h1", { dir: "auto" }, title), el("p", {}, ...line));
}

function content(words, runs, { report, raw }, figures) {
  const { final, headline, verdict, scores, data, settings } = report;
  const names = runs.map(({ letter }) => `Run ${letter}${letter === final ? " (final)" : ""}`);
  const chosen = runs.findIndex(({ letter }) => letter === final);
  const base = Math.max(chosen, 0);
  const paragraphs = words.text.trim().split(/\n\s*\n/);
  const ofRun = (run, at) =>
    el(
      "div",
      { class: "run" },
      el("h3", {}, names[at]),
      note(run.lines.join(" · ")),
      el("div", { class: "figures" }, ...figures.runs[at].map(figure)),
    );
  const pictured = runs.filter((run) => !run.divergedAt);
  const hasOneLoss = new Set(runs.map(({ scene }) => scene.loss)).size === 1;
  const sentences = verdict.map((sentence) => el("p", {}, sentence));
  return [
    heading(words),
    el("div", { class: "result" }, el("p", {}, el("b", {}, headline)), ...sentences),
    section(
      "The student's account",
      el("div", { class: "words" }, ...paragraphs.map((text) => el("p", { dir: "auto" }, text))),
    ),
    section("Data", ...shared(data, asTable), ...differences(names, data, base)),
    section(
      "Results",
      table(names, scores, (row) => cellsOf(row, "final", (_, at) => at === chosen)),
      ...[...figures.tested, ...figures.overview].map(figure),
      !hasOneLoss && note("The runs use different loss functions, so their losses do not compare."),
    ),
    section("Settings", ...differences(names, settings, base), ...shared(settings, asList)),
    section("Each run's figures", note(meaningOf(pictured, raw)), ...runs.map(ofRun)),
    note("Glassnet made the scores, tables and figures from the student's pinned runs."),
  ];
}

/** The file's name. Marking skips a file whose name begins as this does. */
export function fileName({ name, student }) {
  const words = (student.trim() || name).toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return `${[...["glassnet-report", ...words].join("-")].slice(0, 60).join("")}.html`;
}

/**
 * The file's text. It is built of elements, so whatever a student typed or named stays text.
 * @param header the answer of nn_core/live/views/compare/pins.py, with its `report`
 * @param figures see figures.js
 */
export function reportFile(draft, runs, header, figures) {
  const words = { ...draft, title: draft.title.trim() || "Project report" };
  const author = words.name.trim() || words.student.trim();
  const head = el(
    "head",
    {},
    el("meta", { charset: "utf-8" }),
    el("meta", { "http-equiv": "Content-Security-Policy", content: POLICY }),
    el("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
    el("title", {}, `${author}: ${words.title}`),
    el("style", {}, STYLE),
  );
  const body = el("body", {}, el("main", {}, ...content(words, runs, header, figures)));
  return `<!doctype html>\n${el("html", { lang: "en-GB" }, head, body).outerHTML}\n`;
}
