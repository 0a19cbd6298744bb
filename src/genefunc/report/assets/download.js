// Files that the reader saves, named after the page that they came from.
"use strict";

function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  const subject = document.querySelector("h1")?.dataset.subject;
  h("a", { href, download: (subject ? `${subject}-${name}` : name).replace(/[^\w.-]+/g, "_") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

const BREAKS = new RegExp(study.spreadsheet.breaks, "g");
const NOT_TEXT = new RegExp(study.spreadsheet.notText, "i");

function spreadsheetCell(value) {
  if (isMissing(value)) return "";
  if (typeof value === "number") return rounded(value);
  const text = String(value).replace(BREAKS, " ").replace(NOT_TEXT, "'$&");
  return text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
}

// A column that has a `meaning` repeats it in a column of its own, since TSV has no comments.
function downloadTsv(name, rows, columns) {
  const explained = columns.filter((column) => column.meaning);
  const all = [...columns, ...explained.map(({ title, meaning }) => ({ title: `${title} is`, value: () => meaning }))];
  const lines = [all.map((column) => column.title), ...rows.map((row) => all.map((column) => column.value(row)))];
  download(`${name}.tsv`, lines.map((line) => `${line.map(spreadsheetCell).join("\t")}\n`).join(""), "text/tab-separated-values");
}
