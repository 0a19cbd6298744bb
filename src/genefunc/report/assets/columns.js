// Columns that several pages share. Rows name genes and terms by their positions in the index.
"use strict";

const FEW_POSITIVES = 5;

const textColumn = (title, key, more) => ({ title, value: (row) => row[key], ...more });
const numberColumn = (title, key, show = count, more = {}) => textColumn(title, key, { numeric: true, show, ...more });
const hiddenColumn = (title, key) => textColumn(title, key, { hidden: true });

const geneLink = (gene) => h("a", { href: address("gene", gene.id) }, gene.name);
const termLink = (term) => h("a", { href: address("term", term.id) }, term.name);
const whyAddress = (row) => address("why", study.genes[row.gene].id, study.terms[row.term].id);

// Below a gene's name go its description and, beside a prediction, what it is stated not to do.
function geneColumns(title = "Gene") {
  const gene = (row) => study.genes[row.gene];
  const show = (_, row) => [
    geneLink(gene(row)),
    gene(row).description && h("small", {}, gene(row).description),
    gene(row).negations && "rank" in row && h("small", { class: "negated" }, gene(row).negations),
    membersOf(row),
  ];
  const remark = (title, key) => study.genes.some((one) => one[key]) && { title, value: (row) => gene(row)[key], hidden: true, below: true };
  return [
    { title, value: (row) => gene(row).name, show, main: true },
    { title: "Gene ID", value: (row) => gene(row).id, hidden: true, id: true },
    remark("Gene's description", "description"),
    remark("Gene's NOT annotations", "negations"),
  ];
}

const termColumns = () => [
  { title: "Term", value: (row) => study.terms[row.term].name, show: (_, row) => [termLink(study.terms[row.term]), broaderOf(row)], main: true },
  { title: "Term ID", value: (row) => study.terms[row.term].id, hidden: true, id: true },
];

const aspectColumn = () => ({
  title: "Aspect",
  value: (row) => study.terms[row.term].aspect,
  label: (name) => name.split("_").pop(),
  category: true,
});

const holderNoun = study.isNewGenome ? "reference protein" : `${study.words.labelled} gene`;

const termSizeColumn = () => ({
  title: capital(`${holderNoun}s`),
  help: "How many are annotated to the term. The fewer, the more specific it is.",
  value: (row) => study.terms[row.term].known,
  numeric: true,
  show: count,
});

const annotationsColumn = () => ({
  title: "Gene's annotations",
  help: "How many terms the gene is directly annotated to. The fewer, the less it has been studied.",
  value: (row) => study.genes[row.gene].annotations,
  numeric: true,
});

const codesColumn = () =>
  textColumn("Evidence codes", "evidence", { category: true, parts: (codes) => codes.split(/[,|\s]+/) });

const probabilityColumn = () =>
  study.probability && numberColumn("Probability", "probability", bar, { meaning: study.probability.short });

const probabilityNote = () => study.probability && h("p", { class: "note event" }, study.probability.words);

const rankColumn = (title = "Rank") => ({
  title,
  help: "Its place among the genes that are not annotated to the term.",
  value: (row) => (row.known ? null : row.rank),
  numeric: true,
  rising: true,
  show: count,
});

const outcomeColumn = () =>
  study.hasLater && {
    title: "Since then",
    help: Object.entries(study.outcomes).map(([outcome, meaning]) => h("div", {}, badge(outcome, slug(outcome)), ` ${meaning}`)),
    value: (row) => row.outcome,
    show: (outcome) => outcome && badge(outcome, slug(outcome)),
    category: true,
  };

const whyColumn = () => ({
  title: "Evidence",
  help: "What supports the prediction most. Follow the link for all of its evidence.",
  value: (row) => (row.known ? null : (study.sources[row.lead] ?? "")),
  show: (source, row) => h("a", { href: whyAddress(row) }, `${source || "details"}\u00a0›`),
  category: true,
});

const setColumn = (choice = study.mainSet) => ({ title: "Judged on", value: (row) => setName(row.set), choice: setName(choice) });
const setName = (set) => study.setNames[set] ?? words(set);

const isDoubtful = (row) => row.positives < FEW_POSITIVES;

const positivesColumn = () =>
  numberColumn("True genes", "positives", count, {
    help: `How many of the judged genes have the term. Figures from under ${FEW_POSITIVES} say little: ` +
      "they are grey and in italics, and are sorted last.",
  });

const MEASURES = {
  auc: ["AUC", "The chance that a gene with the term outranks one without it. 0.5 is guessing."],
  average_precision: ["Average precision", "The share of right genes down to each true gene in the ranking, averaged. 1 is perfect."],
  precision_at_20_recall: ["Precision at 20% recall", "The share of right genes at the top of the ranking, down to where a fifth of the true ones are found."],
};

const measureColumn = (key, show = fixed) =>
  numberColumn(MEASURES[key][0], key, show, { help: MEASURES[key][1], doubtful: isDoubtful });

// The mark is a column of its own in a download, where a badge cannot go.
const methodColumns = (title = "Method", key = "method", mark = "optimistic") => [
  textColumn(title, key, {
    main: true,
    help: "“Optimistic” marks a figure on training genes whose own labels had a say in their scores.",
    show: (method, row) => [method === study.method ? h("b", {}, method) : method, row[mark] && [" ", badge("optimistic")]],
  }),
  { title: `${title} is optimistic`, value: (row) => (row[mark] ? "yes" : "no"), hidden: true },
];
