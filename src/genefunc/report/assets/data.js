// The tables that packing.py wrote. They come as scripts, since a page on disk may not fetch.
"use strict";

const ARRAYS = {
  bool: Uint8Array,
  uint8: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  float32: Float32Array,
};
const requested = new Map();
const study = JSON.parse(document.getElementById("facts").textContent);

function receive(packed) {
  document.currentScript.packed = packed;
}

async function unpack({ tables, bytes }) {
  const text = atob(bytes);
  const zipped = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) zipped[i] = text.charCodeAt(i);
  const stream = new Blob([zipped]).stream().pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(stream).arrayBuffer();
  const rowsOf = ({ length, columns }) => {
    const rows = Array.from({ length }, () => ({}));
    for (const [name, { type, start, end, labels }] of Object.entries(columns)) {
      new ARRAYS[type](buffer.slice(start, end)).forEach((value, i) => {
        rows[i][name] = labels ? (labels[value] ?? "") : type === "bool" ? value > 0 : value;
      });
    }
    return rows;
  };
  return Object.fromEntries(Object.entries(tables).map(([name, table]) => [name, rowsOf(table)]));
}

function load(name) {
  const src = `data/${name}.js?${study.stamp}`;
  const fetchScript = (resolve, reject) => {
    const onerror = () =>
      reject(new Error(`data/${name}.js is missing. Unpack or copy the whole report folder.`));
    document.head.append(h("script", { src, onerror, onload: (e) => resolve(e.target.packed) }));
  };
  if (!requested.has(name)) requested.set(name, new Promise(fetchScript).then(unpack));
  return requested.get(name);
}

const loadPiece = async (name) => (await Promise.all([load(name), loadProteins()]))[0];
const loadGene = (gene) => loadPiece(`genes-${Math.floor(gene.at / study.genesPerFile)}`);
const loadTerm = (term) => loadPiece(`terms-${Math.floor(term.at / study.termsPerFile)}`);

async function loadIndex() {
  const { genes, terms, edges } = await load("index");
  genes.forEach((gene, at) => Object.assign(gene, { at, name: gene.symbol || gene.id }));
  terms.forEach((term, at) => Object.assign(term, { at, parents: [], children: [] }));
  for (const { child, parent } of edges) {
    terms[child].parents.push(terms[parent]);
    terms[parent].children.push(terms[child]);
  }
  const byId = (items) => new Map(items.map((item) => [item.id, item]));
  Object.assign(study, { genes, terms, geneById: byId(genes), termById: byId(terms) });
}

function ancestors(term) {
  term.above ??= new Set(term.parents.flatMap((parent) => [parent, ...ancestors(parent)]));
  return term.above;
}

const mostSpecificFirst = (a, b) => a.specificity - b.specificity;

const address = (...parts) => `#/${parts.map(encodeURIComponent).join("/")}`;
const geneLink = (gene) => h("a", { href: address("gene", gene.id), title: gene.id }, gene.name);
const termLink = (term) => h("a", { href: address("term", term.id), title: term.id }, term.name);
