// Finding genes and terms. Only a whole name, ID or synonym names one; the rest are suggestions.
"use strict";

const FEW_HITS = 10;
const NEAR_HITS = 30;
const LEAST_LIKENESS = 0.55;
let catalogue, vocabulary;

function entries() {
  const entry = (kind, item, synonyms) => {
    const [names, others] = [[item.id, item.name], synonyms.split("|").filter(Boolean)];
    const text = [...names, ...others, item.description ?? ""].join("\n").toLowerCase();
    return { kind, item, names: names.map((name) => name.toLowerCase()), others, text };
  };
  return (catalogue ??= [
    ...study.genes.map((gene) => entry("gene", gene, gene.synonyms)),
    ...study.terms.map((term) => entry("term", term, `${term.former_ids}|${term.synonyms}`)),
  ]);
}

// In lower case, and with a GO ID as GO spells it.
const spelling = (query) => query.trim().toLowerCase().replace(/\s+/g, " ")
  .replace(/^(?:https?:\S*[/=])?go[:_ -]?(\d{1,7})$/, (_, number) => `go:${number.padStart(7, "0")}`);
const unversioned = (id) => id.replace(/\.\d+$/, "");
const synonymIn = (entry, test) => entry.others.find((other) => test(other.toLowerCase()));

// The entries that a query names. One that has it as no name of its own says `as` what it has it.
function named(query, kind) {
  const [typed, wanted] = [query.trim(), spelling(query)];
  const near = entries().filter((entry) => (!kind || entry.kind === kind) && entry.text.includes(unversioned(wanted)));
  const isSynonym = (entry) => synonymIn(entry, (other) => other === wanted);
  const isLikeSymbol = /^([A-Z]+|[a-zA-Z-]+\d\w*)$/.test(typed) && !wanted.startsWith("go:");
  const ways = [
    [({ item }) => item.id === typed],
    [({ item }) => item.name === typed],
    [({ names }) => names.includes(wanted)],
    [(entry) => entry.kind === "gene" && isSynonym(entry), "a synonym"],
    // GO's synonyms include the symbols of proteins, and whoever types one is looking for a gene.
    [(entry) => (kind || !isLikeSymbol) && isSynonym(entry), "a synonym"],
    [({ names }) => names[0] === unversioned(wanted), "a version of the ID"],
  ];
  for (const [test, as] of ways) {
    const hits = near.filter(test).map((entry) => ({ ...entry, as, synonym: as && typed }));
    if (hits.length) return hits;
  }
  return [];
}

// What the query names, then what begins with it or holds all of its words, then what is spelt alike.
function search(query, kind) {
  const wanted = spelling(query);
  if (!wanted) return [];
  const parts = wanted.split(" ");
  const holdsAll = (text) => parts.every((part) => text.includes(part));
  const tests = [
    ({ names }) => names.includes(wanted),
    (entry) => synonymIn(entry, (other) => other === wanted),
    ({ names }) => names.some((name) => name.startsWith(wanted)),
    ({ names }) => holdsAll(names[1]),
    () => true,
  ];
  const holding = entries().filter(({ text }) => holdsAll(text))
    .map((entry) => ({ entry, closeness: tests.findIndex((test) => test(entry)) }))
    .sort((a, b) => a.closeness - b.closeness || a.entry.item.name.length - b.entry.item.name.length)
    .map(({ entry }) => (holdsAll(entry.names.join(" ")) ? entry : { ...entry, synonym: synonymIn(entry, holdsAll) }));
  const hits = new Map();
  for (const hit of [...named(query), ...holding, ...(holding.length < FEW_HITS ? speltAlike(wanted) : [])]) {
    if (!hits.has(hit.item) && (!kind || hit.kind === kind)) hits.set(hit.item, hit);
  }
  return [...hits.values()];
}

// Dice's coefficient of the pairs of letters in two words, of which the second has a space at each end.
function likenessTo(word) {
  const pairs = distinct(Array.from(`${word} `, (_, i) => ` ${word} `.slice(i, i + 2)));
  return (other) => (2 * pairs.filter((pair) => other.includes(pair)).length) / (word.length + other.length);
}

// Entries score for each word of the query that they have a likeness of, the more the rarer it is.
function speltAlike(wanted) {
  const telling = ({ kind, item }) => (kind === "term" ? `${item.name} ${item.synonyms}` : item.name === item.id ? "" : item.name);
  if (!vocabulary) {
    const uses = entries().flatMap((entry) => distinct(wordsOf(telling(entry))).map((word) => ({ word: ` ${word} `, entry })));
    vocabulary = { all: distinct(uses.map(({ word }) => word)), usesOf: groupBy(uses, "word") };
  }
  const scores = new Map(entries().filter(({ names }) => unversioned(names[0]) === unversioned(wanted)).map((entry) => [entry, Infinity]));
  for (const word of /^go:\d+$/.test(wanted) ? [] : distinct(wordsOf(wanted)).slice(0, FEW_HITS)) {
    const [likeness, best] = [likenessTo(word), new Map()];
    for (const other of vocabulary.all) {
      const like = likeness(other);
      if (like < LEAST_LIKENESS) continue;
      // The symbols of a gene family begin alike.
      const score = like + (other.startsWith(word.slice(0, 3), 1) ? 0.1 : 0);
      for (const { entry } of vocabulary.usesOf(other)) best.set(entry, Math.max(score, best.get(entry) ?? 0));
    }
    const rarity = Math.log(1 + entries().length / best.size);
    for (const [entry, like] of best) scores.set(entry, (scores.get(entry) ?? 0) + like ** 2 * rarity);
  }
  const ranked = [...scores].sort(([a, x], [b, y]) => y - x || a.item.name.length - b.item.name.length);
  return ranked.slice(0, NEAR_HITS).map(([entry]) => entry);
}
