// Which genes to test for a term, and how far to trust the list.
"use strict";

function termHeading(term) {
  const relatives = (label, terms) => terms.length > 0 && h("details", { open: terms.length <= 6 && "" },
    h("summary", {}, counted(terms.length, label)), joined(terms.map(termLink), " · "));
  const id = /^GO:\d{7}$/.test(term.id)
    ? outLink(`https://amigo.geneontology.org/amigo/term/${term.id}`, term.id)
    : term.id;
  return [
    h("h1", {}, term.name, " ", badge("term")),
    note(id, ` · ${words(term.aspect)} · ${counted(term.known, holderNoun)}`,
      term.modelled && !study.isNewGenome && `, ${count(term.size)} of them used in training`),
    relatives("broader term", term.parents),
    relatives("narrower term", term.children),
  ];
}

function localNet(term, members) {
  if (!members.length) return note(study.hasNets
    ? "No Bayes net holds this term: it has too few genes, or no modelled relatives."
    : "This study ran no method with Bayes nets (hier_mb or hier_bfs).");
  const membersOf = groupBy(members, "method");
  const methods = [...new Set(members.map((row) => row.method))];
  const drawing = h("div");
  const draw = (method) => {
    const rows = new Map(membersOf(method).map((row) => [study.terms[row.member], row]));
    const parentsOf = nearestAbove([...rows.keys()]);
    const look = (member) => {
      const { before, after } = rows.get(member);
      const strength = Math.min(Math.abs(after - before) / 0.1, 1) || 0;
      return {
        fill: `hsl(${after >= before ? 160 : 20}, 60%, ${97 - 25 * strength}%)`,
        stroke: member === term ? INK : FAINT,
        bold: member === term,
        detail: `AUC ${fixed(before)} → ${fixed(after)}`,
      };
    };
    const records = ontologyRecords(parentsOf, (member) => ({
      auc_before: rows.get(member).before,
      auc_after: rows.get(member).after,
    }));
    drawing.replaceChildren(figure(`${term.id}-${method}`, drawOntology(parentsOf, look), records,
      `The Bayes net that ${method} chose for this term, with each member's out-of-bag AUC from its SVM alone ` +
      "and after correction in this net. Green gained and red lost. The second figure is optimistic, " +
      "since the net was fitted and chosen on the same genes."));
  };
  draw(methods[0]);
  return [h("div", { class: "tools" }, chooser("Method", methods, methods[0], draw)), drawing];
}

function candidateColumns(listed, data) {
  const neighboursOf = groupBy(data.neighbours, "pair");
  const similar = (row) => neighboursOf(row.pair).slice(0, 3).map(({ gene }) => study.genes[gene]);
  const status = (row) => (row.later ? "new, since confirmed" : row.status);
  const look = (row) => (row.later ? "confirmed" : row.status.startsWith("NOT") ? "negated" : row.known ? "known" : "new");
  return [
    rankColumn(),
    ...geneColumns(),
    { title: "Status", value: status, show: (text, row) => badge(text, look(row)) },
    confidenceColumn(),
    {
      title: "Annotations",
      help: "The terms to which the gene is directly annotated.",
      value: (row) => study.genes[row.gene].annotations,
      numeric: true,
    },
    study.datasets.length > 0 && {
      title: "Resembles",
      help: "Its closest neighbours among the term's training genes.",
      value: (row) => similar(row).map((gene) => gene.name).join(", "),
      show: (_, row) => joined(similar(row).map(geneLink)),
    },
    negationsColumn(listed),
    whyColumn(),
  ];
}

function candidates(term, listed, data) {
  const [slot, columns] = [h("div"), candidateColumns(listed, data)];
  const draw = (shown) => {
    const rows = listed.filter((row) => (row.known ? shown !== "new only" : row.rank <= study.perTerm));
    slot.replaceChildren(table(`${term.id}-candidates`, rows, columns));
  };
  const both = `${study.words.labelled} and new`;
  draw(both);
  return [h("div", { class: "tools" }, chooser("Genes", [both, "new only"], both, draw)), slot];
}

async function termView(id) {
  const term = found(study.termById, "term", id);
  const data = await loadTerm(term);
  const own = (name) => (data[name] ?? []).filter((row) => row.term === term.at);
  const negated = negationsSection(term.id, own("negations"), geneColumns());
  if (!term.modelled) {
    const reason = term.ruled_out ? "It is ruled out for this taxon." : term.parents.length
      ? "It lies outside the study's limits on terms, most often by having too few or too many genes."
      : "It is the root of its aspect.";
    return [termHeading(term), h("p", { class: "lead" }, `This term has no predictions. ${reason}`), negated];
  }
  const [listed, metrics, points] = ["listed", "metrics", "curves"].map(own);
  const byDefault = metrics.filter((row) => row.method === study.method);
  const judged = byDefault.find((row) => row.set === study.mainSet) ?? byDefault[0];
  const fresh = listed.filter((row) => !row.known);
  const curve = points.map(({ set, recall, precision }) => ({ set, recall, precision }));
  const accuracy = section(capital(study.words.accuracy), h("div", { class: "columns" },
    points.length > 0 && figure(`${term.id}-precision-recall`, precisionRecall(points), curve,
      `Precision against recall for ${study.method}.`),
    table(`${term.id}-accuracy`, metrics, [
      textColumn("Set", "set", { choice: (judged ?? metrics[0])?.set }),
      methodColumn(),
      numberColumn("Positives", "positives"),
      ...measureColumns(),
    ], "No set of genes can judge this term.")));
  if (study.isNewGenome) {
    const genes = listed.filter((row) => row.rank <= study.perTerm || isAssigned(row));
    return [
      termHeading(term),
      section(`Assigned to ${counted(term.assigned, "gene")}`, assignedNote(), note(study.confidence.help),
        table(`${term.id}-genes`, genes, [rankColumn(), ...geneColumns(), ...genomeColumns()])),
      metrics.length > 0 && accuracy,
    ];
  }
  return [
    termHeading(term),
    h("div", { class: "tiles" },
      study.confidence && [10, 50].map((n) => !isMissing(term[`top_${n}`]) && tile(percent(term[`top_${n}`]), `${study.words.precision} to expect in the top ${n} new genes`)),
      study.hasLater && tile(fresh.slice(0, 50).filter((row) => row.later).length, "of the top 50 have since been annotated"),
      judged && tile(fixed(judged.auc), `AUC, ${words(judged.set)} set (${counted(judged.positives, "positive")})`)),
    section("Candidates",
      note(`The best ${study.perTerm} new genes and the best ${study.words.labelled} ones, in order of score. `, study.confidence?.help),
      candidates(term, listed, data)),
    negated,
    accuracy,
    section("Local net, before and after correction", localNet(term, own("nets"))),
  ];
}
