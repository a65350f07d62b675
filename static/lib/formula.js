/** Works out a formula that nn_core/tracing.py has written down from the engine's own function. */

function operate(name, a, b, c) {
  switch (name) {
    case "multiply":
      return a * b;
    case "add":
      return a + b;
    case "maximum":
      return Math.max(a, b);
    case "tanh":
      return 1 - 2 / (1 + Math.exp(2 * a)); // several times as fast as Math.tanh
    case "positive":
      return a;
    case "subtract":
      return a - b;
    case "divide":
      return a / b;
    case "power":
      return a ** b;
    case "minimum":
      return Math.min(a, b);
    case "greater":
      return a > b ? 1 : 0;
    case "less":
      return a < b ? 1 : 0;
    case "where":
      return a ? b : c;
    case "negative":
      return -a;
    case "absolute":
      return Math.abs(a);
    default:
      return Math[name](a);
  }
}

function lookUp(sum, reach, table) {
  const last = table.length - 1;
  const place = Math.max(0, Math.min(last, ((Math.asinh(sum) / reach + 1) * last) / 2));
  const below = Math.min(Math.floor(place), last - 1);
  return table[below] + (place - below) * (table[below + 1] - table[below]);
}

/** A function `(result, ...inputs)` of arrays that hold `count` numbers. `result` may be an input. */
export function compile(formula, count) {
  const row = (number = 0) => new Float32Array(count).fill(number);
  const steps = formula.map(([name, ...given]) => ({
    name,
    given: given.map((each) => (typeof each === "number" && name !== "table" ? row(each) : each)),
    own: row(),
  }));
  return (result, ...values) => {
    for (const step of steps) {
      const { name, given } = step;
      const [a, b = a, c = a] = given.map((each) =>
        typeof each === "string" ? values[each] : each,
      );
      const out = step === steps.at(-1) ? result : step.own;
      if (name === "table") for (let at = 0; at < count; at++) out[at] = lookUp(a[at], b, c);
      else for (let at = 0; at < count; at++) out[at] = operate(name, a[at], b[at], c[at]);
      values.push(out);
    }
  };
}
