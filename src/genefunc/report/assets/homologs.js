// The reference proteins that speak for a prediction.
"use strict";

const UNIPROT_ACCESSION = /^([OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d([A-Z][A-Z\d]{2}\d){1,2})$/;

async function loadProteins() {
  if (study.hasHomologs) study.proteins = (await load("proteins")).proteins;
}

function proteinLink({ homolog, homolog_name: name }) {
  const text = name || homolog;
  return UNIPROT_ACCESSION.test(homolog) ? outLink(`https://www.uniprot.org/uniprotkb/${homolog}`, text) : text;
}

// For rows with a `protein`, which is -1 if no homolog has the term.
function homologColumns(title = "Closest homolog", help = "The closest of the reference proteins that have the term.") {
  if (!study.hasHomologs) return [];
  const protein = (row) => study.proteins[row.protein];
  const share = (title, key, help) => ({ title, help, value: (row) => (protein(row) ? row[key] / 100 : null), numeric: true, show: percent });
  return [
    { title, help, value: (row) => protein(row)?.homolog_name || protein(row)?.homolog, show: (_, row) => proteinLink(protein(row)) },
    { title: "Homolog ID", value: (row) => protein(row)?.homolog, hidden: true, id: true },
    { title: "Species", value: (row) => protein(row)?.species, show: (name) => h("i", {}, name), category: true },
    share("Identity", "identity", "The share of the aligned residues that are the same."),
    share("Coverage", "coverage", "The share of this gene's protein that the alignment spans."),
  ];
}

const describedHomologColumns = () => [
  ...homologColumns("Homolog", null),
  { title: "Description", value: (row) => study.proteins[row.protein].description },
];

const closestHomologsSection = (hits) =>
  study.hasHomologs && section("Closest homologs",
    table("homologs", hits, describedHomologColumns(), "The search found no homolog among the references."));

async function supportSection(gene, term, pair) {
  if (!study.hasHomologs) return null;
  const rows = (await loadGene(gene)).support.filter((row) => row.gene === gene.at && row.term === term.at);
  return section("Homologs that have the term",
    rows.length > 0 && note(`The closest of ${count(rows[0].holders)}. ` +
      "The code is that of the homolog's annotation, to this term or a narrower one."),
    table("homologs", rows, [...describedHomologColumns(), textColumn("Evidence code", "evidence")],
      "No homolog that the search found has this term." +
      (study.sources[pair.lead] === "references" ? " The prediction rests on weaker signs, such as how common the term is in related species." : "")));
}
