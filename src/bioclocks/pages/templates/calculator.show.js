// @ts-check
// The form and the result. Text reaches the page only as text nodes.

const PAUSE_MS = 700;
const MOST_NAMED = 12;

/** @param {string} selector @param {ParentNode} within */
const one = (selector, within = document) => /** @type {HTMLInputElement} */ (within.querySelector(selector));

/** @type {Calculator} */
const calculator = JSON.parse(one("#calculator").textContent ?? "");
const labels = new Map(calculator.labels);
const keys = new Map(calculator.model.inputs.map(({ name }, i) => [name, calculator.taken[i].key]));
const rows = calculator.fields.map((field, i) => {
  const row = one(`#field-${i}`);
  return { field, row, value: one(".value", row), unit: one(".unit", row), confirm: one(".confirm input", row) };
});

/** @param {string} tag @param {string} className @param {...(string | Node)} children */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** @param {number} years */
function signed(years) {
  const size = Math.abs(years).toFixed(1);
  return Number(size) ? (years > 0 ? "+" : "−") + size : size;
}

/** @param {string[]} names */
function listed(names) {
  const shown = names.slice(0, MOST_NAMED).map((name) => labels.get(name) ?? name);
  return shown.join(", ") + (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "");
}

/** Unchanged text is left alone, or a screen reader would say it again.
 * @param {HTMLElement} place @param {string | false | undefined} text */
function say(place, text) {
  if (place.textContent !== (text || "")) place.textContent = text || "";
}

/** @param {Map<string, Reading>} readings @param {string} sex */
function whyNoScore(readings, sex) {
  const { model, fewest } = calculator;
  const questioned = calculator.fields.filter(({ key }) => readings.get(key)?.question);
  if (questioned.length) return `No score yet. Check: ${listed(questioned.map(({ label }) => label))}.`;
  const isEmpty = (key = "") => isNaN(readings.get(key)?.value ?? NaN);
  const needed = model.inputs.filter(({ optional }) => !optional).map(({ name }) => name);
  const absent = needed.filter((name) => isEmpty(keys.get(name)));
  const short = fewest - (needed.length - absent.length);
  if (sex && model.sexes.length && !model.sexes.includes(sex)) return "This clock has no model for that sex.";
  const wanted = [
    isEmpty("age") && "age",
    model.sexes.length && !sex && "sex",
    short > 0 && (short < absent.length ? `any ${short} more of the markers` : listed(absent)),
  ].filter(Boolean);
  return wanted.length ? `Still needed: ${wanted.join(", ")}.` : "These values together give no score. Check them.";
}

/** @param {Score} result @param {string} sex */
function rank({ percentile }, sex) {
  const { reference } = calculator.model;
  if (!reference) return "";
  if (!sex) return "Choose a sex to see the percentile.";
  if (percentile === undefined) return "There is no percentile at this age.";
  const { percentiles } = reference;
  const peers = `${sex === "male" ? "men" : "women"} of the same age`;
  const [lowest, highest] = [Math.max(1, percentiles[0]), Math.min(99, percentiles[percentiles.length - 1])];
  if (percentile <= lowest) return `Percentile ${lowest} or under: among the lowest of ${peers}.`;
  if (percentile >= highest) return `Percentile ${highest} or over: among the highest of ${peers}.`;
  return `Percentile ${percentile.toFixed(0)}: higher than that of ${percentile.toFixed(0)} in 100 ${peers}.`;
}

/** @param {Score} result @param {Map<string, Reading>} readings */
function doubts(result, readings) {
  const { model, fields } = calculator;
  const unusual = fields.filter(({ key, usual }) => isBeyond(readings.get(key)?.value ?? NaN, usual));
  const filling = result.reach === undefined ? "counted as average" : "estimated from the rest";
  /** @type {[string, string[]][]} */
  const kinds = [
    [`Not given, so ${filling}`, result.missing],
    ["Beyond the clock's limits, so counted as at the limit", result.clamped],
    ["Outside the range that the clock was trained on", result.outside.filter((name) => !result.clamped.includes(name))],
    ["Very unusual, so worth checking", unusual.map(({ label }) => label)],
  ];
  const found = kinds.filter(([, names]) => names.length).map(([kind, names]) => `${kind}: ${listed(names)}.`);
  if (isBeyond(readings.get("age")?.value ?? NaN, model.ages)) {
    found.unshift(`The clock was trained on ages ${model.ages.map(Math.round).join(" to ")}, and may be wrong at this one.`);
  }
  return found;
}

/** @param {Score} result @param {Map<string, string>} written */
function drawChart({ parts, typical, missing, baseline }, written) {
  const bars = [...parts].map(([name, years]) => ({ name, years: years - (typical?.get(name) ?? 0) }));
  bars.sort((a, b) => b.years - a.years);
  const longest = Math.max(1, ...bars.map(({ years }) => Math.abs(years)));
  const items = bars.map(({ name, years }) => {
    const isEstimated = missing.includes(name);
    const bar = element("span", "bar");
    bar.style.setProperty("--size", String(Math.abs(years) / longest));
    const value = element("small", "", isEstimated ? "estimated" : (written.get(keys.get(name) ?? "") ?? ""));
    return element(
      "li",
      `${years < 0 ? "takes" : "adds"}${isEstimated ? " estimated" : ""}`,
      element("span", "name", `${labels.get(name)} `, value),
      element("span", "track", bar),
      element("span", "years", signed(years)),
    );
  });
  one(".chart").replaceChildren(...items);
  one(".chart").classList.toggle("long", items.length > 2 * MOST_NAMED);
  const rest = baseline + total([...parts.keys()].map((name) => typical?.get(name) ?? 0));
  const hasMeans = calculator.model.inputs.some(({ mean }) => mean);
  const origin = hasMeans ? "the clock's training average" : "a value of zero for each marker";
  const against = typical
    ? `Against people of the same age and sex, whose biological age is on average their age ${rest < 0 ? "less" : "plus"} ${Math.abs(rest).toFixed(1)} years.`
    : `Against ${origin}, not people of the same age and sex. A further ${signed(rest)} years belong to no marker.`;
  say(one("#against"), against);
}

/** The field that is being typed in is not questioned yet: 1 may be the start of 140.
 * @param {EventTarget | null} [typing] */
function update(typing) {
  const sex = one("#sex").value;
  const entries = new Map(
    rows.map(({ field, value, unit, confirm }) => [
      field.key,
      { text: value.value, unit: unit?.value ?? field.units[0].name, confirmed: confirm.checked },
    ]),
  );
  const { readings, result } = assess(calculator, entries, sex);
  /** @type {Map<string, string>} */
  const written = new Map();
  for (const { field, row, value, unit } of rows) {
    const reading = readings.get(field.key) ?? { value: NaN };
    const isChoice = value.tagName === "SELECT";
    const derived = reading.isDerived && `${Number(reading.value.toPrecision(3))} ${field.units[0].name}`;
    const typed = isChoice ? one(":checked", value).textContent : `${value.value} ${unit?.value ?? field.units[0].name}`;
    written.set(field.key, derived || typed || "");
    row.classList.toggle("empty", !value.value);
    say(one(".derived", row), derived && `Worked out as ${derived}.`);
    if (value === typing && reading.question) continue;
    say(one(".question", row), reading.question);
    value.setAttribute("aria-invalid", String(Boolean(reading.question)));
    one(".confirm", row).hidden = !reading.canConfirm;
  }
  const shown = [...readings.values()].some(({ question }) => question) ? null : result;
  say(one("#status"), shown ? `Biological age ${shown.age.toFixed(1)} years` : whyNoScore(readings, sex));
  one("#scored").hidden = !shown;
  document.body.classList.toggle("scored", Boolean(shown));
  if (!shown) return;
  const { age, diff, reach } = shown;
  const gap = Math.abs(diff).toFixed(1);
  say(one("#age"), age.toFixed(1));
  say(one("#diff"), Number(gap) ? `That is ${gap} years ${diff > 0 ? "above" : "below"} the age given.` : "That is the age given.");
  const ends = reach ? [age - reach, age + reach].map((end) => end.toFixed(1)).join(" to ") : "";
  say(one("#interval"), ends && `With every marker measured, it would probably be ${ends} (95% interval).`);
  say(one("#rank"), rank(shown, sex));
  one("#doubts").replaceChildren(...doubts(shown, readings).map((doubt) => element("li", "", doubt)));
  drawChart(shown, written);
}

let pause = 0;
one("form").addEventListener("input", ({ target }) => {
  // A confirmation is of one value in one unit.
  for (const { value, unit, confirm } of rows) if (target === value || target === unit) confirm.checked = false;
  update(target);
  clearTimeout(pause);
  pause = setTimeout(() => update(), PAUSE_MS);
});
one("form").addEventListener("submit", (event) => event.preventDefault());
one("form").addEventListener("reset", () => setTimeout(() => update()));
addEventListener("pageshow", () => update());
