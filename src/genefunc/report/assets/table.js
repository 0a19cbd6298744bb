// A table that sorts, filters and downloads.
//
// A column has a `title` and a `value(row)`, by which it is sorted, filtered and downloaded.
// Optional: `show(value, row)`, `help`, `hidden` (filtered and downloaded only), `numeric`, and
// `choice`, which replaces the column by a menu that starts at that value.
"use strict";

const ROWS_AT_FIRST = 20;
const ROWS_MORE = 200;
const collator = new Intl.Collator("en", { numeric: true });

function table(name, rows, columns, empty = "None.") {
  if (!rows.length) return note(empty);
  columns = columns.filter(Boolean);
  const menus = columns.filter((column) => column.choice);
  const shown = columns.filter((column) => !column.hidden && !column.choice);
  const chosen = new Map(menus.map((column) => [column, column.choice]));
  let [sorted, direction, limit, visible] = [null, 1, ROWS_AT_FIRST, rows];

  const filter = h("input", { type: "search", placeholder: "Filter", "aria-label": "Filter rows", oninput: update });
  const heads = shown.map((column) =>
    h("th", { class: column.numeric && "number", title: column.help },
      h("button", { onclick: () => sortBy(column) }, column.title)));
  const [body, status] = [h("tbody"), h("span", { class: "note" })];
  const more = h("button", { class: "more", onclick: () => ((limit += ROWS_MORE), draw()) }, "Show more");

  function sortBy(column) {
    direction = sorted === column ? -direction : column.numeric ? -1 : 1;
    sorted = column;
    heads.forEach((head) => head.removeAttribute("aria-sort"));
    heads[shown.indexOf(column)].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    update();
  }

  function compare(first, second) {
    const [a, b] = [sorted.value(first), sorted.value(second)];
    if (isMissing(a) || isMissing(b)) return isMissing(a) - isMissing(b);
    return direction * (typeof a === "string" ? collator.compare(a, b) : a - b);
  }

  function update() {
    const wanted = words(filter.value).toLowerCase().split(/\s+/).filter(Boolean);
    const matches = (row) => {
      const texts = columns.map((column) => column.value(row)).filter((v) => typeof v === "string");
      const text = words(texts.join("\n")).toLowerCase();
      return wanted.every((word) => text.includes(word));
    };
    visible = rows.filter((row) =>
      menus.every((menu) => menu.value(row) === chosen.get(menu)) && (!wanted.length || matches(row)));
    if (sorted) visible.sort(compare);
    draw();
  }

  function cell(column, row) {
    const value = column.value(row);
    const content = isMissing(value) ? "" : (column.show ?? String)(value, row);
    return h("td", { class: column.numeric && "number" }, content);
  }

  function draw() {
    const page = visible.slice(0, limit);
    body.replaceChildren(...page.map((row) => h("tr", {}, shown.map((column) => cell(column, row)))));
    more.hidden = page.length === visible.length;
    status.textContent = `${more.hidden ? "" : `${page.length} of `}${counted(visible.length, "row")}`;
  }

  const record = (row) => Object.fromEntries(columns.map((c) => [c.title, c.value(row)]));
  const menu = (column) =>
    chooser(column.title, [...new Set(rows.map(column.value))], column.choice, (value) => {
      chosen.set(column, value);
      update();
    });
  update();
  return h("div", { class: "table" },
    h("div", { class: "tools" }, filter, menus.map(menu), status,
      h("button", { onclick: () => downloadTsv(name, visible.map(record)) }, "Download TSV")),
    h("div", { class: "scroll" }, h("table", {}, h("thead", {}, h("tr", {}, heads)), body)),
    more);
}

const textColumn = (title, key, more) => ({ title, value: (row) => row[key], ...more });
const numberColumn = (title, key, show = count, more = {}) =>
  textColumn(title, key, { numeric: true, show, ...more });

const geneColumns = (title = "Gene") => [
  { title, value: (row) => study.genes[row.gene].name, show: (_, row) => geneLink(study.genes[row.gene]) },
  { title: "Gene ID", value: (row) => study.genes[row.gene].id, hidden: true },
];

// What the genes of some rows are stated not to do. There is no column if none has a NOT.
const negationsColumn = (rows) =>
  rows.some((row) => study.genes[row.gene].negations) && {
    title: "Gene's NOT annotations",
    value: (row) => study.genes[row.gene].negations,
    show: (text) => text && h("small", { class: "negated" }, text),
  };

const holderNoun = study.isNewGenome ? "reference protein" : `${study.words.labelled} gene`;

const termColumns = () => [
  { title: "Term", value: (row) => study.terms[row.term].name, show: (_, row) => termLink(study.terms[row.term]) },
  { title: "Term ID", value: (row) => study.terms[row.term].id, hidden: true },
  { title: "Aspect", value: (row) => study.terms[row.term].aspect, show: (name) => name.split("_").pop() },
  {
    title: capital(`${holderNoun}s`),
    help: "Those annotated to the term. The fewer, the more specific it is.",
    value: (row) => study.terms[row.term].known,
    numeric: true,
    show: count,
  },
];

const confidenceColumn = () =>
  study.confidence && numberColumn(study.confidence.title, "probability", bar, { help: study.confidence.help });

const rankColumn = (title = "Rank") => ({
  title,
  help: "Among the genes that are not annotated to the term.",
  value: (row) => (row.known ? null : row.rank),
  numeric: true,
  show: count,
});

const whyColumn = () => ({
  title: "Evidence",
  value: (row) => (row.known ? null : (row.most || study.datasets[row.lead] || (row.protein >= 0 ? "homologs" : ""))),
  show: (dataset, row) =>
    h("a", { href: address("why", study.genes[row.gene].id, study.terms[row.term].id) },
      dataset ? `${dataset}\u00a0…` : "details\u00a0…"),
});

const measureColumns = (show = () => fixed) => [
  numberColumn("AUC", "auc", show("auc"), { help: "The chance that a true gene outranks another. 0.5 is guessing." }),
  numberColumn("Average precision", "average_precision", show("average_precision")),
  numberColumn("Precision at 20% recall", "precision_at_20_recall", show("precision_at_20_recall")),
];

const methodColumn = () =>
  textColumn("Method", "method", {
    show: (method, row) => [
      method === study.method ? h("b", {}, method) : method,
      row.optimistic && [" ", badge("optimistic")],
    ],
  });
