// The tables of the pages that the templates write: the overview, accuracy, and the inputs.
"use strict";

const signed = (value) => `${value > 0 ? "+" : ""}${fixed(value)}`;

// The ends of the interval are shown beside the value, and downloaded as columns of their own.
function withInterval(column, low, high, show = fixed) {
  const ends = (row) => !isMissing(row[low]) && h("small", {}, ` ${show(row[low])} to ${show(row[high])}`);
  return [
    { ...column, show: (value, row) => [show(value), ends(row)] },
    hiddenColumn(`${column.title}, 95% low`, low),
    hiddenColumn(`${column.title}, 95% high`, high),
  ];
}

const WRITTEN_COLUMNS = {
  strongest: () => predictionColumns(),
  summary: () => [
    setColumn(),
    textColumn("Aspect", "aspect", { choice: "all" }),
    textColumn("Term size", "size_class", { choice: "all" }),
    ...methodColumns(),
    numberColumn("Terms", "terms"),
    ...Object.keys(MEASURES).flatMap((key) => withInterval(measureColumn(key), `${key}_low`, `${key}_high`)),
  ],
  comparisons: () => [
    setColumn(),
    textColumn("Measure", "measure", { choice: "average_precision", label: (key) => MEASURES[key][0] }),
    textColumn("Compared", "method", { choice: study.method, label: String }),
    ...methodColumns("Method", "method", "method_optimistic"),
    ...methodColumns("Against", "baseline", "baseline_optimistic"),
    numberColumn("Terms", "terms"),
    ...withInterval(numberColumn("Difference", "difference"), "low", "high", signed),
    numberColumn("p", "p_value", (p) => (p < 1e-4 ? "<0.0001" : p.toPrecision(2)), { rising: true }),
  ],
  cafa: (rows) => [
    setColumn(),
    textColumn("Aspect", "aspect", { choice: rows[0].aspect }),
    ...methodColumns(),
    numberColumn("Genes", "genes"),
    numberColumn("Fmax", "fmax", fixed, { help: "The best harmonic mean of precision and recall over a gene's terms. 1 is perfect." }),
    numberColumn("Weighted Fmax", "weighted_fmax", fixed, { help: "The same, with specific terms counting for more." }),
    numberColumn("Smin", "smin", (value) => value.toFixed(2), { rising: true, help: "The information that is missed or wrong, in bits. Lower is better." }),
  ],
  improvements: () => [
    setColumn(),
    ...methodColumns(),
    numberColumn("Process terms", "terms"),
    numberColumn("Better", "improved"),
    numberColumn("Worse", "worsened"),
    numberColumn("Share improved", "share_improved", percent),
    numberColumn("In the paper", "published", percent),
  ],
  datasets: (rows) => [
    textColumn("Dataset", "dataset", { main: true }),
    textColumn("Kind", "kind", { category: true }),
    numberColumn("Genes", "genes"),
    numberColumn("Features", "features"),
    numberColumn("AUC alone", "auc", fixed),
    numberColumn("Average precision alone", "average_precision", fixed),
    !isMissing(rows[0].kernel_share) && numberColumn("Weight in stacked's kernel", "kernel_share", percent),
    numberColumn("Leads", "leads", bar, { help: "The share of the terms' top ten predictions that it supports most." }),
  ],
  species: () => [
    textColumn("Species", "species", { show: (name) => h("i", {}, name), main: true }),
    numberColumn("Genes whose best hit it has", "genes"),
    numberColumn("Their median identity", "identity", percent),
    numberColumn("Its reference proteins", "proteins"),
  ],
  losses: () => [
    textColumn("Input", "role", { label: String, main: true }),
    textColumn("Reason", "reason"),
    numberColumn("Items", "items"),
    numberColumn("Rows", "rows"),
  ],
  dropped: () => [
    textColumn("Item", "item", { main: true }),
    { title: "Gene", value: (row) => study.geneById.get(row.item)?.name, show: (_, row) => geneLink(study.geneById.get(row.item)) },
    textColumn("Input", "role", { category: true, label: String }),
    textColumn("Reason", "reason", { category: true, label: String }),
    numberColumn("Rows", "rows"),
  ],
};

function copyMethods() {
  const paragraph = document.getElementById("methods");
  getSelection().selectAllChildren(paragraph);
  navigator.clipboard?.writeText(paragraph.innerText);
}

async function writtenView(original) {
  const [page, tables] = [original.cloneNode(true), await load("overview")];
  // A narrow screen shows each cell under the title of its column.
  for (const cell of page.querySelectorAll("td")) {
    cell.dataset.label = cell.closest("table").tHead.rows[0].cells[cell.cellIndex].textContent;
  }
  page.querySelectorAll("details").forEach((details, i) => keepOpenState(details, `details-${i}`));
  for (const slot of page.querySelectorAll("[data-table]")) {
    const { table: name, empty, brief } = slot.dataset;
    const rows = name === "strongest" ? sharingRows(tables[name], (row) => row.group + 1) : tables[name];
    refill(slot, table(name, rows, rows.length ? WRITTEN_COLUMNS[name](rows) : [], empty, { brief: brief !== undefined }));
  }
  for (const button of page.querySelectorAll("[data-print]")) {
    button.onclick = () => h("img", { src: button.dataset.print, onload: (event) => printAlone(event.target) });
  }
  page.querySelector("#copy")?.addEventListener("click", copyMethods);
  return page;
}
