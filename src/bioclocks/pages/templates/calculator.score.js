// @ts-check
// Scoring one person from a model file, as clocks/model.py does. NaN stands for a missing value.
"use strict";

/**
 * @typedef {[number, number]} Bounds
 * @typedef {{name: string, transform?: "log" | "log1p", range?: Bounds, limits?: Bounds, mean: number,
 *   optional?: boolean}} Input
 * @typedef {{name: string, sum: Record<string, number>, cuts: number[], levels: number[],
 *   powers: Record<string, number>, log: boolean, mean: number}} Term
 * @typedef {{intercept: number, age_weight: number, weights: Record<string, number>,
 *   limits?: Record<string, Bounds>}} Formula
 * @typedef {{grid: number[], years: number[], by_age: number[], by_sex: number[], shapes: number[][],
 *   loads?: number[][]}} Curve
 * @typedef {{ages: number[], percentiles: number[],
 *   sexes: Record<string, {diffs: number[][], parts: Record<string, number[]>}>}} Reference
 * @typedef {{inputs: Input[], ages: Bounds, max_missing: number, sexes: string[], reference?: Reference}} Shared
 * @typedef {Shared & {form: "linear", derived?: Term[], formulas: Record<string, Formula>}} Linear
 * @typedef {Shared & {form: "gold_spline", curves: Record<string, Curve>, baseline: Curve,
 *   precision?: Record<string, number[][]>, pivot_age: number, age_scale: number, z: number}} Spline
 * @typedef {Linear | Spline} Model
 * @typedef {{parts: Map<string, number>, baseline: number, clamped: string[], reach?: number}} Sum
 * @typedef {Sum & {age: number, diff: number, missing: string[], outside: string[], percentile?: number,
 *   typical?: Map<string, number>}} Score
 */

/** @param {number[]} values */
const total = (values) => values.reduce((sum, value) => sum + value, 0);
/** @param {number[]} left @param {number[]} right */
const dot = (left, right) => total(left.map((value, i) => value * right[i]));
/** @param {number} value @param {Bounds | undefined} bounds */
const clip = (value, bounds) => (bounds ? Math.min(Math.max(value, bounds[0]), bounds[1]) : value);
/** @param {number} value @param {Bounds | undefined} bounds */
const isBeyond = (value, bounds) => Boolean(bounds && (value < bounds[0] || value > bounds[1]));

/** Straight between the points, flat beyond them, and 0 at a gap.
 * @param {number} value @param {number[]} grid @param {number[]} levels */
function lookUp(value, grid, levels) {
  if (isNaN(value)) return 0;
  const above = grid.findIndex((point) => point > value);
  if (above <= 0) return levels[above ? grid.length - 1 : 0];
  const share = (value - grid[above - 1]) / (grid[above] - grid[above - 1]);
  return levels[above - 1] + share * (levels[above] - levels[above - 1]);
}

/** By Gauss-Jordan elimination. The matrix is positive definite, so no rows need swapping.
 * @param {number[][]} matrix @param {number[][]} sides */
function solve(matrix, sides) {
  const rows = matrix.map((row, i) => [...row, ...sides.map((side) => side[i])]);
  rows.forEach((pivot, i) => {
    for (const row of rows.filter((other) => other !== pivot)) {
      const factor = row[i] / pivot[i];
      for (let j = i; j < row.length; j++) row[j] -= factor * pivot[j];
    }
  });
  return sides.map((_, side) => rows.map((row, i) => row[rows.length + side] / row[i]));
}

/** @param {Linear} model @param {number[]} x @param {number} age @param {string} sex @returns {Sum} */
function linearSum(model, x, age, sex) {
  const formula = model.formulas[sex || "all"];
  const limits = new Map(Object.entries(formula.limits ?? {}));
  const terms = new Map(model.inputs.map(({ name, mean }, i) => [name, { mean, value: isNaN(x[i]) ? mean : x[i] }]));
  const term = (/** @type {string} */ name) => terms.get(name) ?? { mean: NaN, value: NaN };
  for (const { name, sum, cuts, levels, powers, log, mean } of model.derived ?? []) {
    let value = total(Object.entries(sum).map(([part, weight]) => weight * term(part).value));
    if (cuts.length) value = levels[cuts.filter((cut) => cut <= value).length];
    for (const [part, power] of Object.entries(powers)) value *= term(part).value ** power;
    terms.set(name, { mean, value: log ? Math.log(value) : value });
  }
  /** @type {Sum} */
  const found = { parts: new Map(), baseline: formula.intercept + (formula.age_weight - 1) * age, clamped: [] };
  for (const [name, weight] of Object.entries(formula.weights)) {
    const { mean, value } = term(name);
    found.parts.set(name, weight * (clip(value, limits.get(name)) - mean));
    found.baseline += weight * mean;
    if (isBeyond(value, limits.get(name))) found.clamped.push(name);
  }
  return found;
}

/** @param {Spline} model @param {number[]} x @param {number} age @param {string} sex @returns {Sum} */
function splineSum(model, x, age, sex) {
  const male = sex ? Number(sex === "male") - 0.5 : 0;
  const modifiers = [1, (clip(age, model.ages) - model.pivot_age) / model.age_scale, male];
  /** @param {Curve} curve @param {number} value */
  const years = ({ grid, years, by_age, by_sex }, value) =>
    dot(modifiers, [years, by_age, by_sex].map((levels) => lookUp(value, grid, levels)));
  const curves = model.inputs.map(({ name }) => model.curves[name]);
  const parts = new Map(model.inputs.map(({ name }, i) => [name, years(curves[i], x[i])]));
  const found = { parts, baseline: years(model.baseline, age), clamped: [] };
  if (!model.precision) return found;
  if (!x.some(isNaN)) return { ...found, reach: 0 };

  // The best linear prediction of the missing markers' shapes from all other columns, as in stats/gaps.py.
  const known = [1, 2 * male, ...model.baseline.shapes.map((shape) => lookUp(age, model.baseline.grid, shape))];
  const columns = [
    ...known.map((value) => ({ owner: -1, value, weight: 0 })),
    ...curves.flatMap(({ grid, shapes, loads = [] }, owner) =>
      shapes.map((shape, i) => ({
        owner,
        value: lookUp(x[owner], grid, shape),
        weight: dot(modifiers, loads.map((load) => load[i])),
      })),
    ),
  ];
  const lower = model.precision[sex || "all"];
  const gaps = columns.flatMap(({ owner }, i) => (owner >= 0 && isNaN(x[owner]) ? [i] : []));
  const rows = gaps.map((i) => columns.map((_, j) => lower[Math.max(i, j)][Math.min(i, j)]));
  const values = columns.map(({ value }) => value);
  const weights = gaps.map((i) => columns[i].weight);
  const block = rows.map((row) => gaps.map((j) => row[j]));
  const [filled, spread] = solve(block, [rows.map((row) => -dot(row, values)), weights]);
  gaps.forEach((column, i) => (columns[column].value = filled[i]));
  model.inputs.forEach(({ name }, i) => {
    parts.set(name, total(columns.filter(({ owner }) => owner === i).map(({ value, weight }) => value * weight)));
  });
  return { ...found, reach: model.z * Math.sqrt(dot(weights, spread)) };
}

/** The percentile among people of this age and sex, and their mean of each part.
 * @param {Reference | undefined} reference @param {number} diff @param {number} age @param {string} sex */
function amongPeers(reference, diff, age, sex) {
  if (!reference || !sex) return {};
  const { ages, percentiles, sexes } = reference;
  if (age < ages[0] || age >= ages[ages.length - 1] + 1) return {};
  const { diffs, parts } = sexes[sex];
  const quantiles = percentiles.map((_, i) => lookUp(age, ages, diffs.map((row) => row[i])));
  const typical = new Map(Object.entries(parts).map(([name, means]) => [name, lookUp(age, ages, means)]));
  return { percentile: lookUp(diff, quantiles, percentiles), typical: typical.size ? typical : undefined };
}

/** `values` follow `model.inputs`, each in the input's own unit. `sex` is "male", "female" or "".
 * @param {Model} model @param {number[]} values @param {number} age @param {string} sex
 * @returns {Score | null} */
function score(model, values, age, sex) {
  const { inputs, sexes } = model;
  const scaled = inputs
    .map(({ transform }, i) => (transform ? Math[transform](values[i]) : values[i]))
    .map((value) => (isFinite(value) ? value : NaN));
  const needed = scaled.filter((_, i) => !inputs[i].optional);
  if (isNaN(age) || (sexes.length && !sexes.includes(sex))) return null;
  if (needed.filter(isNaN).length / needed.length > model.max_missing) return null;

  const x = inputs.map(({ limits }, i) => clip(scaled[i], limits));
  const ownSex = sexes.length ? sex : "";
  const sum = model.form === "linear" ? linearSum(model, x, age, ownSex) : splineSum(model, x, age, ownSex);
  const diff = total([...sum.parts.values()]) + sum.baseline;
  if (!isFinite(diff)) return null;
  /** @param {(input: Input, value: number) => boolean} test */
  const names = (test) => inputs.filter((input, i) => test(input, scaled[i])).map(({ name }) => name);
  return {
    ...sum,
    ...amongPeers(model.reference, diff, age, sex),
    age: age + diff,
    diff,
    missing: names((_, value) => isNaN(value)),
    clamped: [...sum.clamped, ...names(({ limits }, value) => isBeyond(value, limits))],
    outside: names(({ range }, value) => isBeyond(value, range)),
  };
}
