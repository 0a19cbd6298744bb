// The views that are mostly tables: the overview's, all terms, unannotated genes, and changes.
"use strict";

const signed = (value) => `${value > 0 ? "+" : ""}${fixed(value)}`;
const range = (low, high, show = fixed) =>
  !isMissing(low) && h("small", {}, ` ${show(low)} to ${show(high)}`);
const withInterval = (measure) => (value, row) =>
  [fixed(value), range(row[`${measure}_low`], row[`${measure}_high`])];
const setMenu = (choice = study.mainSet) => textColumn("Set", "set", { choice });

const OVERVIEW_COLUMNS = {
  summary: () => [
    setMenu(),
    textColumn("Aspect", "aspect", { choice: "all" }),
    textColumn("Term size", "size_class", { choice: "all" }),
    methodColumn(),
    numberColumn("Terms", "terms"),
    ...measureColumns(withInterval),
  ],
  comparisons: () => [
    setMenu(),
    textColumn("Measure", "measure", { choice: "average_precision" }),
    textColumn("Method", "method", { choice: study.method }),
    textColumn("Against", "baseline", { show: (name, row) => [name, row.optimistic && [" ", badge("optimistic")]] }),
    numberColumn("Terms", "terms"),
    numberColumn("Difference", "difference", (value, row) => [signed(value), range(row.low, row.high, signed)]),
    numberColumn("p", "p_value", (p) => (p < 1e-4 ? "<0.0001" : p.toPrecision(2))),
  ],
  cafa: (rows) => [
    textColumn("Aspect", "aspect", { choice: rows[0]?.aspect }),
    methodColumn(),
    numberColumn("Genes", "genes"),
    numberColumn("Fmax", "fmax", fixed),
    numberColumn("Weighted Fmax", "weighted_fmax", fixed),
    numberColumn("Smin", "smin", (value) => value.toFixed(2), { help: "Lower is better." }),
  ],
  improvements: () => [
    setMenu(),
    methodColumn(),
    numberColumn("Process terms", "terms"),
    numberColumn("Better", "improved"),
    numberColumn("Worse", "worsened"),
    numberColumn("Share improved", "share_improved", percent),
    numberColumn("In the paper", "published", percent),
  ],
  datasets: (rows) => [
    textColumn("Dataset", "dataset"),
    textColumn("Kind", "kind"),
    numberColumn("Genes", "genes"),
    numberColumn("Features", "features"),
    numberColumn("AUC alone", "auc", fixed),
    numberColumn("Average precision alone", "average_precision", fixed),
    !isMissing(rows[0].kernel_share) && numberColumn("Weight in stacked's kernel", "kernel_share", percent),
    numberColumn("Mean weight in propagation", "weight", percent),
    numberColumn("Leads", "leads", percent, { help: "The share of the terms' top ten predictions that it supports most." }),
  ],
  species: () => [
    textColumn("Species", "species", { show: (name) => h("i", {}, name) }),
    numberColumn("Genes whose best hit it has", "genes"),
    numberColumn("Their median identity", "identity", percent),
    numberColumn("Its reference proteins", "proteins"),
  ],
  dropped: () => [
    textColumn("Input", "role"),
    textColumn("Item", "item"),
    textColumn("Reason", "reason"),
    numberColumn("Rows", "rows"),
  ],
};

async function fillOverview() {
  const tables = await load("overview");
  for (const slot of document.querySelectorAll("[data-table]")) {
    const name = slot.dataset.table;
    slot.replaceChildren(table(name, tables[name], OVERVIEW_COLUMNS[name](tables[name])));
  }
}

function termsView() {
  const rows = study.terms.filter((term) => term.modelled).map((term) => ({ ...term, term: term.at }));
  if (study.isNewGenome) {
    return [
      h("h1", {}, "Terms"),
      assignedNote(),
      table("terms", rows.sort((a, b) => b.assigned - a.assigned), [...termColumns(), numberColumn("Genes assigned", "assigned")]),
    ];
  }
  return [
    h("h1", {}, "Terms"),
    note(`Every modelled term, with ${study.method}'s ${study.words.accuracy} on the ${words(study.mainSet)} set.`),
    table("terms", rows.sort((a, b) => b.top_10 - a.top_10), [
      ...termColumns(),
      study.confidence && numberColumn(`${capital(study.words.precision)} to expect in the top 10`, "top_10", bar),
      ...measureColumns().slice(0, 2),
    ]),
  ];
}

async function unannotatedView() {
  const { unannotated } = await load("unannotated");
  const total = study.genes.filter((gene) => !gene.annotations).length;
  return [
    h("h1", {}, "Genes with no annotation"),
    note(`${counted(total, "gene")} of this study have no annotation that it uses. ` +
      "Here is the most informative prediction for each that has one, the best first."),
    table("unannotated", unannotated,
      [...geneColumns(), ...termColumns(), confidenceColumn(), rankColumn("Rank in term"),
        negationsColumn(unannotated), whyColumn()]),
  ];
}

async function changesView() {
  const { annotations, confirmed, confirmation, risers } = await load("changes");
  const changed = groupBy(annotations, "change");
  // What an earlier run knew may have left the study, and then has no page.
  const linked = (items, link, key) => (text, row) => (items.has(row[key]) ? link(items.get(row[key])) : text);
  const pairColumns = [
    { title: "Gene", value: (row) => study.geneById.get(row.gene)?.name ?? row.gene, show: linked(study.geneById, geneLink, "gene") },
    textColumn("Gene ID", "gene", { hidden: true }),
    { title: "Term", value: (row) => row.name ?? study.termById.get(row.term).name, show: linked(study.termById, termLink, "term") },
    textColumn("Term ID", "term"),
  ];
  return [
    h("h1", {}, "What changed since the previous run"),
    h("div", { class: "tiles" },
      tile(count(changed("gained").length), "annotations gained"),
      tile(count(changed("lost").length), "annotations lost"),
      tile(count(confirmed.length), "earlier predictions confirmed"),
      tile(count(risers.length), "new in a term's top ten")),
    section("Earlier predictions that are now annotated",
      table("confirmation", confirmation, [
        textColumn("Earlier rank", "ranks"),
        numberColumn("Predictions", "predictions"),
        numberColumn("Confirmed", "confirmed"),
        numberColumn("Expected by chance", "by_chance", (value) => value.toFixed(1)),
      ]),
      table("confirmed", confirmed, [...pairColumns, numberColumn("Earlier rank", "earlier_rank")], "None was confirmed.")),
    section("New top predictions",
      note("Pairs that have entered a term's top ten. One with no earlier rank was annotated then, or far down the list."),
      table("new-top-predictions", risers,
        [...pairColumns, confidenceColumn(), rankColumn(), numberColumn("Earlier rank", "earlier_rank")])),
    ["gained", "lost"].map((change) => section(`Annotations ${change}`,
      table(`annotations-${change}`, changed(change), [...pairColumns, textColumn("Evidence code", "evidence")]))),
  ];
}
