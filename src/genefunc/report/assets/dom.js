// Elements and number formats. Text only ever enters the page as text nodes.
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

function refill(node, ...children) {
  node.replaceChildren();
  fill(node, {}, children);
}

const isMissing = (value) => value == null || Number.isNaN(value);
const count = (value) => value.toLocaleString("en-US");
const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
const rounded = (value) => (Number.isInteger(value) ? value : +value.toPrecision(4));
const fixed = (value) => value.toFixed(3);
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const words = (name) => name.replaceAll("_", " ");
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const distinct = (values) => [...new Set(values)];
const collator = new Intl.Collator("en", { numeric: true });

function percent(value) {
  if (value > 0.99 && value < 1) return ">99%";
  return value > 0 && value < 0.01 ? "<1%" : `${Math.round(100 * value)}%`;
}

function bar(value) {
  const filled = h("span", { style: `width:${100 * Math.min(value, 1)}%` });
  return h("span", { class: "meter" }, h("span", { class: "track" }, filled), percent(value));
}

const badge = (text, kind = "plain") => h("span", { class: `badge ${kind}` }, text);
const lead = (...text) => h("p", { class: "lead" }, text);
const note = (...text) => h("p", { class: "note" }, text);
const warning = (...text) => h("p", { class: "warning" }, text);
const section = (title, ...content) => h("section", {}, h("h2", {}, title), content);
const tile = (value, label) => h("div", { class: "tile" }, h("b", {}, value), h("span", {}, label));
const tiles = (...content) => h("div", { class: "tiles" }, content);
const outLink = (href, text) => h("a", { href, target: "_blank", rel: "noreferrer" }, text);
const joined = (items, glue = ", ") => items.flatMap((item, i) => (i ? [glue, item] : [item]));

function groupBy(rows, key) {
  const groups = new Map();
  for (const row of rows) {
    if (!groups.has(row[key])) groups.set(row[key], []);
    groups.get(row[key]).push(row);
  }
  return (value) => groups.get(value) ?? [];
}
