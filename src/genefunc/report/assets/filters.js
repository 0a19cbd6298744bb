// The filters of a table. Each has a `control`, and `active()`, which gives nothing if the control
// is at rest, and otherwise `keeps(row)` and the same test in `words`.
"use strict";

const ANY = "any";
const slug = (title) => wordsOf(title).join("-");

function remembering(key, attributes, update) {
  const oninput = () => {
    remember(key, input.value || null);
    update();
  };
  const input = h("input", { ...attributes, value: setting(key), oninput });
  return input;
}

// Every typed word must be in the row's visible text, or be one of its hidden IDs.
function textFilter(key, rows, columns, update) {
  const control = remembering(key, { type: "search", placeholder: "Filter by text", "aria-label": "Filter by text" }, update);
  const pieces = (text) => text.toLowerCase().split(/[\s,;|()]+/).filter(Boolean);
  const textOf = (row, some) => ` ${pieces(some.map((column) => (column.label ?? String)(column.value(row) ?? "")).join(" ")).join(" ")} `;
  const seen = columns.filter((column) => !column.numeric && !column.choice && (!column.hidden || column.below));
  const identifying = columns.filter((column) => column.id);
  let texts;
  const active = () => {
    const typed = pieces(control.value);
    if (!typed.length) return null;
    texts ??= new Map(rows.map((row) => [row, { shown: textOf(row, seen), ids: textOf(row, identifying) }]));
    const tests = typed.map((word) => {
      // A code or a symbol, such as IC or CDK1, should not bring "metabolic" or CDK14 with it.
      const isCode = word.length <= 3 || /\d/.test(word);
      const isWhole = isCode && rows.some((row) => texts.get(row).shown.includes(` ${word} `));
      const [whole, part] = [` ${word} `, word.length <= 2 ? ` ${word}` : word];
      return ({ shown, ids }) => shown.includes(isWhole ? whole : part) || ids.includes(whole);
    });
    return { keeps: (row) => tests.every((test) => test(texts.get(row))), words: `Text: “${control.value.trim()}”` };
  };
  return { control, active };
}

function menuFilter(key, rows, column, update) {
  const valuesOf = (row) => (column.parts ?? Array.of)(column.value(row) ?? "");
  const values = distinct(rows.flatMap(valuesOf)).filter(Boolean);
  if (!column.choice && values.length < 2) return null;
  const options = column.choice ? values : [ANY, ...values.sort(collator.compare)];
  const start = options.includes(column.choice) ? column.choice : options[0];
  const label = (value) => (value === ANY ? ANY : (column.label ?? words)(value));
  const { control, value } = chooser(key, column.title, options, start, update, label);
  const active = () => {
    const chosen = value();
    return chosen !== ANY && { keeps: (row) => valuesOf(row).includes(chosen), words: `${column.title}: ${label(chosen)}` };
  };
  return { control, active };
}

// A share may be typed as 50%, 50 or 0.5. A comma is a decimal one unless it groups thousands.
function typedNumber(text, isShare) {
  const digits = text.replace(/[\s%]/g, "");
  const value = Number(/^[1-9]\d{0,2}(,\d{3})+$/.test(digits) ? digits.replaceAll(",", "") : digits.replace(",", "."));
  return isShare && (text.includes("%") || value >= 1) ? value / 100 : value;
}

function rangeFilter(key, column, update) {
  const isShare = column.show === bar || column.show === percent;
  const ends = [["from", "at least"], ["to", "at most"]].map(([end, phrase]) => ({
    phrase,
    input: remembering(`${key}.${end}`,
      { inputmode: "decimal", placeholder: isShare ? `${end} %` : end, "aria-label": `${column.title}, ${phrase}` }, update),
  }));
  const active = () => {
    const limits = ends.map(({ input }) => (input.value.trim() ? typedNumber(input.value, isShare) : null));
    const phrases = ends.flatMap(({ phrase, input }, i) => {
      input.setAttribute("aria-invalid", Number.isNaN(limits[i]));
      if (Number.isNaN(limits[i])) return [`“${input.value}” is not a number`];
      return limits[i] === null ? [] : [`${phrase} ${isShare ? `${+(100 * limits[i]).toPrecision(6)}%` : limits[i]}`];
    });
    if (!phrases.length) return null;
    const [least, most] = [limits[0] ?? -Infinity, limits[1] ?? Infinity];
    const isWithin = (value) => !isMissing(value) && rounded(value) >= least && rounded(value) <= most;
    return { keeps: (row) => isWithin(column.value(row)), words: `${column.title}: ${phrases.join(", ")}` };
  };
  return { control: h("div", { class: "range" }, h("span", {}, column.title), ends.map(({ input }) => input)), active };
}

// A tick box, which is `on` or off at first.
function switchFilter(key, { label, keeps = () => true, on = false }, update) {
  const onchange = () => {
    remember(key, box.checked === on ? null : box.checked ? "on" : "off");
    update();
  };
  const box = h("input", { type: "checkbox", checked: setting(key) ? setting(key) === "on" : on, onchange });
  return { control: h("label", {}, box, ` ${label}`), active: () => box.checked && { keeps, words: label } };
}
