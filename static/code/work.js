/** A student's code, which only their browser keeps. docs/architecture.md gives the format. */

import { remember, remembered } from "../lib/storage.js";

export const FREE = "free";

/** What is kept of an exercise: the editor's `text`, and the source that last `passed`, if any. */
export function kept(name) {
  const entries = Object.entries(remembered().code?.[name] ?? {});
  return Object.fromEntries(entries.filter(([, value]) => typeof value === "string"));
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

/** The text of a file for `--parts`: the sources, by name, each with its exercise's ending. */
export function asFile(exercises, sources) {
  const section = ({ name, title, ending = "" }) =>
    `# ${title}\n${sources[name].trimEnd()}\n\n\n${ending}`.trimEnd();
  const written = exercises.filter(({ name }) => Object.hasOwn(sources, name));
  return `${written.map(section).join("\n\n\n")}\n`;
}
