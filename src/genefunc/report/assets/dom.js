// Elements, number formats and downloads. Text only ever enters the page as text nodes.
"use strict";

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

const h = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const isMissing = (value) => value == null || Number.isNaN(value);
const count = (value) => value.toLocaleString("en-US");
const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
const fixed = (value) => value.toFixed(3);
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const words = (name) => name.replaceAll("_", " ");

function percent(value) {
  if (value > 0.99 && value < 1) return ">99%";
  return value > 0 && value < 0.01 ? "<1%" : `${Math.round(100 * value)}%`;
}

function bar(value) {
  const filled = h("span", { style: `width:${100 * Math.min(value, 1)}%` });
  return h("span", { class: "meter" }, h("span", { class: "track" }, filled), percent(value));
}

const badge = (text, kind = text) => h("span", { class: `badge ${kind}` }, text);
const note = (...text) => h("p", { class: "note" }, text);
const section = (title, ...content) => h("section", {}, h("h2", {}, title), content);
const tile = (value, label) => h("div", { class: "tile" }, h("b", {}, value), h("span", {}, label));
const outLink = (href, text) => h("a", { href, target: "_blank", rel: "noreferrer" }, text);
const joined = (items, glue = ", ") => items.flatMap((item, i) => (i ? [glue, item] : [item]));

function chooser(label, options, chosen, onChoice) {
  const items = options.map((value) => h("option", { value, selected: value === chosen }, words(value)));
  const select = h("select", { onchange: () => onChoice(select.value) }, items);
  return h("label", {}, `${label} `, select);
}

function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  h("a", { href, download: name.replace(/[^\w.-]+/g, "_") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

function spreadsheetCell(value) {
  if (isMissing(value)) return "";
  if (typeof value === "number") return Number.isInteger(value) ? value : +value.toPrecision(4);
  const { breaks, notText } = study.spreadsheet;
  const text = String(value).replace(new RegExp(breaks, "g"), " ").replace(new RegExp(notText, "i"), "'$&");
  return text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
}

function downloadTsv(name, records) {
  const rows = [Object.keys(records[0] ?? {}), ...records.map(Object.values)];
  const text = rows.map((row) => `${row.map(spreadsheetCell).join("\t")}\n`).join("");
  download(`${name}.tsv`, text, "text/tab-separated-values");
}

function groupBy(rows, key) {
  const groups = new Map();
  for (const row of rows) {
    if (!groups.has(row[key])) groups.set(row[key], []);
    groups.get(row[key]).push(row);
  }
  return (value) => groups.get(value) ?? [];
}
