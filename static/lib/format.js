/** Numbers as they are shown, and where the ticks of an axis go. */

/** A whole number with thousands separators. */
export function count(value) {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** A number to a few significant digits; a dash for one that could not be measured. */
export function number(value, digits = 3) {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(digits));
  const plain = String(rounded).replace(/\d+/, count);
  const text = size && (size < 1e-6 || size >= 1e7) ? rounded.toExponential() : plain;
  return text.replace("e+", "e").replace(/^-/, "−");
}

/** A share as a percentage. */
export function percent(value, places = 1) {
  return Number.isFinite(value) ? `${(100 * value).toFixed(places)}%` : "–";
}

/** Round values between `low` and `high`, at most about `most` of them. */
export function ticks(low, high, most) {
  const rough = (high - low) / Math.max(most, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough * 0.999);
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(12)));
}

/** A rough length of time. */
export function duration(seconds) {
  const [unit, size] =
    seconds < 90 ? ["second", 1] : seconds < 5400 ? ["minute", 60] : ["hour", 3600];
  const amount = Math.max(1, Math.round(seconds / size));
  return `${count(amount)} ${unit}${amount === 1 ? "" : "s"}`;
}
