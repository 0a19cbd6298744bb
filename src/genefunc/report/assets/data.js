// The tables that packing.py wrote. They come as scripts, since a page on disk may not fetch.
"use strict";

const ARRAYS = {
  bool: Uint8Array,
  uint8: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  float32: Float32Array,
};
const requested = new Map();
const study = JSON.parse(document.getElementById("facts").textContent);

function receive(packed) {
  document.currentScript.packed = packed;
}

async function inflated(base64) {
  const text = atob(base64);
  const zipped = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) zipped[i] = text.charCodeAt(i);
  return new Response(new Blob([zipped]).stream().pipeThrough(new DecompressionStream("deflate")));
}

// The first bytes of all values are stored together, then the second ones, and so on.
function valuesOf(planes, type) {
  const [bytes, size] = [new Uint8Array(planes.length), ARRAYS[type].BYTES_PER_ELEMENT];
  const length = planes.length / size;
  for (let plane = 0; plane < size; plane++) {
    for (let i = 0; i < length; i++) bytes[i * size + plane] = planes[plane * length + i];
  }
  return new ARRAYS[type](bytes.buffer);
}

async function unpack(packed) {
  const tables = await (await inflated(packed.tables)).json();
  const bytes = new Uint8Array(await (await inflated(packed.bytes)).arrayBuffer());
  const rowsOf = ({ length, columns }) => {
    const rows = Array.from({ length }, () => ({}));
    for (const [name, { type, start, end, labels, steps }] of Object.entries(columns)) {
      const values = valuesOf(bytes.subarray(start, end), type);
      for (let i = 1; steps && i < length; i++) values[i] += values[i - 1];
      values.forEach((value, i) => {
        rows[i][name] = labels ? labels[value] : type === "bool" ? value > 0 : value;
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
