/** A student's code, which only their browser keeps. docs/architecture.md gives the format. */

import { remember, remembered } from "../lib/storage.js";

export const FREE = "free";
const MOST_EARLIER = 10;
const isText = (value) => typeof value === "string";

/**
 * What is kept of an exercise: the editor's `text`, the source that last `passed`, if any, and the
 * `earlier` texts of the student's that an example or the starter replaced, the latest first.
 */
export function kept(name) {
  const { earlier, ...texts } = remembered().code?.[name] ?? {};
  const entries = Object.entries(texts).filter(([, value]) => isText(value));
  const list = [earlier].flat().filter(isText).slice(0, MOST_EARLIER);
  return { ...Object.fromEntries(entries), ...(list.length && { earlier: list }) };
}

/** Change some of that. The rest is read afresh, since another tab may have changed it. */
export function keep(name, changes) {
  remember({ code: { ...remembered().code, [name]: { ...kept(name), ...changes } } });
}

export const hasPassed = (name) => "passed" in kept(name);

/** The source that last passed, by name, for those of the names that have one. */
export function passedSources(names) {
  return Object.fromEntries(names.filter(hasPassed).map((name) => [name, kept(name).passed]));
}

/** The names that more than one of the sources define at their top level. */
export function clashes(sources) {
  const defined = (source) =>
    new Set(
      [...source.matchAll(/^(?:def +(\w+)|(\w+) *=)/gm)].map(([, one, other]) => one ?? other),
    );
  const names = Object.values(sources).flatMap((source) => [...defined(source)]);
  return [...new Set(names.filter((name, at) => names.indexOf(name) < at))];
}

/** The text of a file for `--parts`: the sources, by name, and as comments any other drafts. */
export function asFile(exercises, sources) {
  const section = ({ name, title, starter, ending = "" }) => {
    const [source, { text = starter }] = [sources[name], kept(name)];
    const draft = `# ${title}: an unfinished draft\n${text.trimEnd().replace(/^/gm, "# ")}`;
    return [
      source !== undefined && `# ${title}\n${source.trimEnd()}\n\n\n${ending}`.trimEnd(),
      text !== starter && text !== source && draft,
    ];
  };
  return `${exercises.flatMap(section).filter(Boolean).join("\n\n\n")}\n`;
}
