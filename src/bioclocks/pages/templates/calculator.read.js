// @ts-check
// From what a visitor typed to a score, by the marker dictionary's units and ranges.

/**
 * @typedef {{name: string, factor: number, offset: number}} Unit
 * @typedef {number | string | null | {step: string, of: Expression[]}} Expression
 * @typedef {{key: string, label: string, units: Unit[], possible?: Bounds, usual?: Bounds, median?: Bounds,
 *   bare?: Bounds, mistaken?: string, formula?: Expression}} Field
 * @typedef {{model: Model, fields: Field[], taken: {key: string, unit: Unit}[], labels: [string, string][],
 *   fewest: number}} Calculator
 * @typedef {{text: string, unit: string, confirmed?: boolean}} Entry
 * @typedef {{value: number, question?: string, canConfirm?: boolean, isDerived?: boolean}} Reading
 */

/** NumPy's names for the steps that markers/derived.py takes.
 * @type {Record<string, (...values: number[]) => number>} */
const STEPS = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  power: (a, b) => a ** b,
  less_equal: (a, b) => Number(a <= b),
  where: (test, a, b) => (test ? a : b),
};

/** @param {Expression} expression @param {(key: string) => number} valueOf @returns {number} */
function workOut(expression, valueOf) {
  if (expression === null || typeof expression === "number") return expression ?? NaN;
  if (typeof expression === "string") return valueOf(expression);
  return STEPS[expression.step](...expression.of.map((part) => workOut(part, valueOf)));
}

/** @param {Expression} expression @returns {string[]} */
function keysIn(expression) {
  if (typeof expression === "string") return [expression];
  return expression && typeof expression === "object" ? expression.of.flatMap(keysIn) : [];
}

/** With room for a conversion's rounding, as the library leaves.
 * @param {Field} field @param {number} value */
const isImpossible = ({ possible }, value) =>
  !isFinite(value) || isBeyond(value, possible && [possible[0] * (1 - 1e-12), possible[1] * (1 + 1e-12)]);

/** The value is in the dictionary's unit, and missing if it cannot be used.
 * @param {Field} field @param {Entry} entry @returns {Reading} */
function readEntry(field, entry) {
  const text = entry.text.normalize("NFKC").trim().replace("−", "-");
  const refused = (/** @type {string} */ question) => ({ value: NaN, question });
  if (!text) return { value: NaN };
  if (!/^[-+]?(\d+[.,]?\d*|[.,]\d+)$/.test(text)) return refused("Type one number, such as 5.4 or 5,4.");
  const typed = Number(text.replace(",", "."));
  if (/^[1-9]\d{0,2},\d{3}$/.test(text)) return refused(`Is that ${text.replace(",", "")} or ${typed}? Type it so.`);
  const unit = field.units.find(({ name }) => name === entry.unit);
  if (!unit) return refused("Choose the unit that the report gives.");

  const converted = (/** @type {Unit} */ { factor, offset }) => typed * factor + offset;
  const value = converted(unit);
  const written = `${text} ${unit.name}`.trim();
  const likely = field.units.find((other) => field.median && !isBeyond(converted(other), field.median));
  const lookAlike = isBeyond(value, field.bare) ? field.mistaken : undefined;
  const guess = likely && likely !== unit ? `in ${likely.name}` : lookAlike;
  if (isImpossible(field, value)) {
    return refused(`${written} is not possible. ${guess ? `Is it ${guess}?` : "Check the number and its unit."}`);
  }
  if (!guess || !(lookAlike || isBeyond(value, field.usual))) return { value };
  return { value, canConfirm: true, question: entry.confirmed ? undefined : `${written} is unusual. Is it ${guess}?` };
}

/** As in the library, a value that cannot be used is a gap in `result`. The page shows no result beside a question.
 * @param {Calculator} calculator @param {Map<string, Entry>} entries @param {string} sex */
function assess({ model, fields, taken }, entries, sex) {
  const entryOf = (/** @type {string} */ key) => entries.get(key) ?? { text: "", unit: "" };
  const readings = new Map(fields.map((field) => [field.key, readEntry(field, entryOf(field.key))]));
  const valueOf = (/** @type {string} */ key) => readings.get(key)?.value ?? NaN;
  for (const field of fields) {
    if (!field.formula || entryOf(field.key).text.trim() || keysIn(field.formula).map(valueOf).some(isNaN)) continue;
    const value = workOut(field.formula, valueOf);
    const refused = { value: NaN, question: "What it is worked out from gives an impossible value. Check those." };
    readings.set(field.key, isImpossible(field, value) ? refused : { value, isDerived: true });
  }
  const values = taken.map(({ key, unit }) => (valueOf(key) - unit.offset) / unit.factor);
  model.inputs.forEach(({ transform }, i) => {
    if (transform && !isNaN(values[i]) && !isFinite(Math[transform](values[i]))) {
      readings.set(taken[i].key, { value: NaN, question: "This is too low: the clock takes its logarithm." });
    }
  });
  return { readings, result: score(model, values, valueOf("age"), sex) };
}
