/** Which lesson the list's main button leads to. */

/**
 * The lesson that was last worked on, or if its challenge is met, the next one whose is not.
 * @param {string[]} names the lessons, in order
 * @param stored what the browser remembers. The last of its `lessons` is the latest
 * @returns {{name: string, verb: string}} the verb begins the button's label
 */
export function nextUp(names, { lessons = {}, solved = [] }) {
  const begun = Object.keys(lessons).filter((name) => names.includes(name));
  const latest = begun.at(-1) ?? solved.findLast((name) => names.includes(name));
  if (!latest) return { name: names[0], verb: "Start with" };
  const name = [...names.slice(names.indexOf(latest)), ...names].find((n) => !solved.includes(n));
  if (!name) return { name: names[0], verb: "Every challenge is met. Revisit" };
  return { name, verb: begun.includes(name) ? "Continue" : "Go on to" };
}
