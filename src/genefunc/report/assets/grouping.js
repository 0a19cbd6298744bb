// Shorter lists of predictions: broader terms fold into a gene's specific one, and a family's genes
// share a row. Both happen after filtering, so no row that passes a filter is lost with another.
"use strict";

// Each row that `hostOf` gives another for is taken out, and kept in that one's `field`.
function nested(rows, hostOf, field) {
  const guests = rows.map((row) => ({ row, host: hostOf(row) ?? row }));
  const guestsOf = groupBy(guests.filter(({ row, host }) => host !== row), "host");
  return guests.filter(({ row, host }) => host === row).map(({ row }) =>
    (guestsOf(row).length ? { ...row, [field]: guestsOf(row).map((guest) => guest.row) } : row));
}

function folded(rows) {
  const key = (gene, term) => gene * study.terms.length + term;
  const byPair = new Map(rows.map((row) => [key(row.gene, row.term), row]));
  return nested(rows, (row) => (row.folded_into < 0 ? row : byPair.get(key(row.gene, row.folded_into))), "broader");
}

// The first row with each key takes in the others. A row with no key stays alone.
function sharingRows(rows, keyOf) {
  const first = new Map();
  return nested(rows, (row) => {
    const key = keyOf(row);
    if (key && !first.has(key)) first.set(key, row);
    return first.get(key);
  }, "members");
}

// Rows that fold into the `claimsAbove`, which are in another table of the same gene, are left out.
const foldSwitch = (rows, claimsAbove = []) =>
  rows.some((row) => row.folded_into >= 0) && {
    key: "fold",
    label: "Fold broader terms",
    on: true,
    group: (kept) => folded(kept.filter((row) => !claimsAbove.some((claim) => claim.term === row.folded_into))),
  };

const familySwitch = (rows, on) =>
  rows.some((row) => row.family) &&
  { key: "families", label: "Group families", on, group: (kept) => sharingRows(kept, (row) => row.family && `${row.term} ${row.family}`) };

const beyondSwitch = (rows) =>
  rows.some((row) => "beyond_sequence" in row) &&
  { key: "beyond", label: "Only what domains and homologs alone would not have said", keeps: (row) => row.beyond_sequence };

// What a grouped row has taken in, each linked to its evidence.
function takenIn(key, summary, rows, nameOf, preface) {
  const item = (row) => h("span", {},
    h("a", { href: whyAddress(row) }, nameOf(row)),
    study.probability && `\u00a0${percent(row.probability)}`,
    row.later && [" ", badge("confirmed", "confirmed")]);
  return disclosure(`${key}-${rows[0].gene}-${rows[0].term}`, summary, [preface, joined(rows.map(item), " ")]);
}

const membersOf = ({ members, family }) =>
  members && takenIn("genes", `and ${count(members.length)} ${family ? "of its family" : "more"}`, members,
    (row) => study.genes[row.gene].name, family && h("p", {}, `Family: ${family}`));

const broaderOf = ({ broader }) =>
  broader && takenIn("terms", `and ${counted(broader.length, "broader term")}`, broader, (row) => study.terms[row.term].name);

// A download has every row, and these columns to group them by.
const groupingColumns = ([row = {}]) => [
  "folded_into" in row && { title: "Folded into", value: (one) => study.terms[one.folded_into]?.id, hidden: true },
  "family" in row && textColumn("Family", "family", { hidden: true, id: true }),
  "beyond_sequence" in row && { title: "Beyond domains and homologs", value: (one) => (one.beyond_sequence ? "yes" : "no"), hidden: true },
];
