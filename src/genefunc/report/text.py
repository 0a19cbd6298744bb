"""Answers as plain text, for a terminal."""

from collections.abc import Sequence

import pandas as pd

from genefunc.output.terminal import printable, text_table
from genefunc.report.answers import Answers, Evidence, GeneAnswer, TermAnswer
from genefunc.report.negations import DISPUTED, RESTING
from genefunc.report.search import exact_matches
from genefunc.report.standing import Standing, capital

_OF_TERMS = ["term", "term_name", "aspect", "term_genes", "probability", "rank", "main_dataset"]
_OF_GENES = ["rank", "gene", "symbol", "status", "probability", "gene_annotations", "main_dataset"]
_OF_HOMOLOG = ["homolog", "homolog_name", "species", "identity", "coverage", "homolog_evidence"]
_OF_NEGATIONS = ["status", "negated_term", "evidence"]


def describe(answers: Answers, words: Sequence[str], rows: int) -> str:
    """Answer for a gene or a term, or for a gene followed by a term. Names need no quotes."""
    whole, rest = " ".join(words), " ".join(words[1:])
    is_new = answers.results.is_new_genome
    is_pair = rest and exact_matches(answers.catalogue, whole).empty
    if is_pair and len(exact_matches(answers.catalogue, words[0], "gene")):
        blocks = _evidence(answers.evidence(words[0], rest), answers.standing, rows)
    elif (item := answers.identify(whole))["kind"] == "gene":
        blocks = (_new_gene if is_new else _gene)(answers.gene(item["id"]), answers.standing, rows)
    elif is_new:
        blocks = _new_term(answers.term(item["id"]), answers.results.default_method, rows)
    else:
        method = answers.results.default_method
        blocks = _term(answers.term(item["id"]), method, answers.standing, rows)
    return printable("\n\n".join(filter(None, [*blocks, answers.standing.caution])))


def _gene(gene: GeneAnswer, standing: Standing, rows: int) -> list[str]:
    known = gene.known if standing.tools else gene.known.drop(columns="status")
    return [
        _title(gene),
        _negated(gene.negated, ["term", "term_name"], rows),
        text_table("Predicted functions, the most specific first", gene.predicted[_OF_TERMS], rows),
        text_table(f"{capital(standing.labelled)} functions, the most specific first", known, rows),
        text_table("Other leads", gene.leads[_OF_TERMS], -(-rows // 2)),
        _homologs("Closest homologs", gene.homologs, rows) if len(gene.homologs) else "",
    ]


def _new_gene(gene: GeneAnswer, _: Standing, rows: int) -> list[str]:
    """In a genome with no annotations, each aspect has a table of its own."""
    by_aspect = gene.predicted.sort_values("assigned", ascending=False, kind="stable").groupby(
        "aspect"
    )
    columns = ["term", "term_name", "probability", "assigned", *_OF_HOMOLOG]
    columns += ["support"] * ("support" in gene.predicted)
    return [
        _title(gene),
        *(
            text_table(capital(aspect.replace("_", " ")), _compact(table[columns]), rows)
            for aspect, table in by_aspect
        ),
        _homologs("Closest homologs", gene.homologs, rows),
    ]


def _new_term(term: TermAnswer, method: str, rows: int) -> list[str]:
    genes, accuracy = term.candidates, term.accuracy[term.accuracy["method"] == method]
    columns = ["rank", "gene", "symbol", "probability", "assigned", *_OF_HOMOLOG]
    columns += [name for name in ("support", "confirmed_later") if name in genes]
    accuracy = accuracy.drop(columns=["method", "optimistic"])
    return [
        f"{term.name} ({term.id})\nGenes that it is assigned to: {genes['assigned'].sum():,}",
        text_table("Genes, the most probable first", _compact(genes[columns]), rows),
        text_table(f"Accuracy of {method}", accuracy, len(accuracy)) if len(accuracy) else "",
    ]


def _compact(table: pd.DataFrame) -> pd.DataFrame:
    """Narrow enough for a terminal: a homolog goes by its name if it has one."""
    names = table["homolog_name"].mask(table["homolog_name"] == "", table["homolog"])
    table = table.assign(homolog=names, assigned=table["assigned"].map({True: "yes", False: ""}))
    return table.drop(columns="homolog_name").rename(columns={"homolog_evidence": "code"})


def _homologs(title: str, table: pd.DataFrame, rows: int) -> str:
    """Without the columns that the reference's headers leave blank."""
    return text_table(title, table.loc[:, (table != "").any()], rows)


def _title(gene: GeneAnswer) -> str:
    name = gene.id if gene.symbol == gene.id else f"{gene.symbol} ({gene.id})"
    return f"{name}\n{gene.description}".strip()


def _term(term: TermAnswer, method: str, standing: Standing, rows: int) -> list[str]:
    new, known = (term.candidates[term.candidates["known"] == is_it] for is_it in (False, True))
    if "confirmed_later" in new:
        new = new.assign(status=new["status"].mask(new["confirmed_later"], "new, since confirmed"))
    remarks = ["gene_negations"] if "gene_negations" in new and new["gene_negations"].any() else []
    statuses = ["status"] if (known["status"] != standing.labelled).any() else []
    accuracy = term.accuracy[term.accuracy["method"] == method].drop(columns="method")
    judged = f"{capital(standing.accuracy)}{', for' if standing.tools else ' of'} {method}"
    expected = [
        f"\n{capital(standing.precision)} to expect in the top {top} new genes: {precision:.0%}"
        for top, precision in term.expected_precision.items()
        if pd.notna(precision)
    ]
    return [
        f"{term.name} ({term.id})" + "".join(expected),
        text_table("New candidates", new[_OF_GENES + remarks], rows),
        _negated(term.negated, ["gene", "symbol"], rows),
        text_table(
            f"{capital(standing.labelled)} genes, the best scored first",
            known[["gene", "symbol", "probability", *statuses]],
            rows,
        ),
        text_table(judged, accuracy, len(accuracy)),
    ]


def _negated(table: pd.DataFrame, columns: list[str], rows: int) -> str:
    title = "Ruled out by NOT annotations"
    return text_table(title, table[columns + _OF_NEGATIONS], rows) if len(table) else ""


def _evidence(evidence: Evidence, standing: Standing, rows: int) -> list[str]:
    pair = evidence.prediction
    verdict = ["not predicted" if pair["status"] == "new" else pair["status"]]
    if pd.notna(pair.get("rank")):
        verdict = [f"rank {pair['rank']:,} among the new genes"]
    if pd.notna(pair.get("probability")):
        verdict.append(f"probability {pair['probability']:.3f}")
    heading = [f"{pair['symbol']} for {pair['term_name']} ({pair['term']}): {', '.join(verdict)}"]
    heading += [_reason(negation) for _, negation in evidence.negated.iterrows()]
    if evidence.negated.empty and pair.get("gene_negations"):
        heading.append(f"The gene is annotated as {pair['gene_negations']}.")
    if pair.get("support"):
        heading.append(f"Added to what its homologs suggest: {pair['support']}.")
    blocks, homologs = ["\n".join(heading)], evidence.homologs
    if "holders" in homologs:
        title = "Homologs that have the term"
        title += f", the closest of {homologs['holders'].max():,}" * (len(homologs) > 0)
        blocks.append(_homologs(title, homologs.drop(columns="holders"), rows))
    if evidence.datasets.empty:
        return blocks
    features = evidence.features.rename(columns=lambda c: c.replace("known", standing.labelled))
    return [
        *blocks,
        text_table("Datasets, by their share of the gene's support", evidence.datasets, rows),
        text_table("Annotated neighbours", evidence.neighbours, rows),
        text_table("What it shares with the term's genes", features, rows),
        *(
            f"Rule: {rule}\n  matches {known:,} {standing.labelled} genes and {others:,} others"
            for rule, known, others in evidence.rules.itertuples(index=False)
        ),
    ]


def _reason(negation: pd.Series) -> str:
    codes = negation["evidence"] and f", on evidence {negation['evidence']}"
    stated = (
        f"It is annotated as NOT {negation['negated_name']} ({negation['negated_term']}){codes}"
    )
    if negation["status"] == RESTING:
        return f"{stated}, and nothing else supports this broader term."
    below = (
        "" if negation["term"] == negation["negated_term"] else ", which holds for narrower terms"
    )
    return f"{stated}{below}." + " Other annotations disagree." * (negation["status"] == DISPUTED)
