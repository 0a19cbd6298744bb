// The pairs that NOT annotations rule out.
"use strict";

const restsOnNot = (row) => !row.status.startsWith("NOT");

const negationsRemark = (gene) =>
  gene.negations && h("p", { class: "lead negated" }, `${gene.name} is annotated as ${gene.negations}.`);

function negationsSection(rows, columns) {
  const negated = (row) => study.terms[row.negated];
  return rows.length > 0 && section("Ruled out by NOT annotations",
    note("A NOT holds for its term and for all narrower ones. A broader term rests on it when nothing " +
      "else supports that term. None of these is offered as a prediction."),
    table("negated", rows, [
      ...columns,
      textColumn("Status", "status", { show: (status) => badge(status, "negated") }),
      { title: "Annotated as NOT", value: (row) => negated(row).name, show: (_, row) => termLink(negated(row)) },
      codesColumn(),
    ]));
}

function negatedPairView(gene, term, negation) {
  const why = restsOnNot(negation)
    ? ", and nothing else supports this broader term"
    : negation.negated !== term.at && ", which holds for narrower terms";
  return [
    h("h1", {}, geneLink(gene), " for ", termLink(term), " ", badge(negation.status, "negated")),
    lead(`${gene.name} is annotated as NOT `, termLink(study.terms[negation.negated]),
      negation.evidence && `, on evidence ${negation.evidence}`, why, ". This pair is not offered as a prediction."),
  ];
}
