"""Answers as plain text, for a terminal."""

import textwrap
from collections.abc import Sequence
from typing import Any

import pandas as pd

from genefunc.errors import GenefuncError
from genefunc.output.terminal import printable, text_table
from genefunc.report.accuracy import relabelled
from genefunc.report.answers import Answers, GeneAnswer, TermAnswer
from genefunc.report.claims import grouped
from genefunc.report.evidence_text import evidence_blocks, filled_table
from genefunc.report.filters import Filters
from genefunc.report.probabilities import event_in_words
from genefunc.report.search import exact_matches
from genefunc.report.standing import Standing, capital

_OF_TERMS = ["term", "term_name", "aspect", "term_genes", "probability", "rank", "main_dataset"]
_OF_GENES = ["rank", "gene", "symbol", "probability", "gene_annotations", "main_dataset"]
_OF_HOMOLOG = ["homolog", "homolog_name", "species", "identity", "coverage", "homolog_evidence"]
_OF_NEGATIONS = ["status", "negated_term", "evidence"]
_WIDTH, _FAMILIES_NAMED = 100, 3


def describe(
    answers: Answers, words: Sequence[str], rows: int, unfolded: bool = False, **filters: Any
) -> str:
    """Answer for a gene, a term, a gene followed by a term, or with no words, for the study.

    Names need no quotes.
    """
    whole, rest = " ".join(words), " ".join(words[1:])
    is_new, standing, notes = answers.results.is_new_genome, answers.standing, []
    is_pair = rest and exact_matches(answers.catalogue, whole).empty
    if not words:
        blocks = [_findings(answers, answers.leading(**filters), rows, unfolded)]
    elif is_pair and _is_gene_and_term(answers, words[0], rest):
        if Filters(**filters) != Filters():
            raise GenefuncError("Filters are for lists. The evidence for one pair takes none.")
        blocks = evidence_blocks(answers.evidence(words[0], rest), standing, rows)
        notes = [answers.identify(*asked)["note"] for asked in [(words[0], "gene"), (rest, "term")]]
    elif (item := answers.identify(whole))["kind"] == "gene":
        gene, notes = answers.gene(item["id"], **filters), [item["note"]]
        blocks = (_new_gene if is_new else _gene)(gene, standing, rows, unfolded)
    else:
        term, notes = answers.term(item["id"], **filters), [item["note"]]
        blocks = (_new_term if is_new else _term)(term, answers, rows)
    return printable("\n\n".join(filter(None, [*notes, *blocks, _meaning(answers)])))


def about_table(answers: Answers) -> str:
    """What the reader of predictions.tsv needs to know, and a column's name cannot say."""
    recipe = (
        "For a list without repeats, keep the rows with an empty folded_into and sort them by "
        "informativeness. Rows with one term and one family are relatives."
    )
    blocks = ["About predictions.tsv", _meaning(answers), textwrap.fill(recipe, _WIDTH)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _meaning(answers: Answers) -> str:
    event = answers.event if answers.listed["probability"].notna().any() else ""
    return textwrap.fill(f"{event} {answers.standing.caution}".strip(), _WIDTH)


def _is_gene_and_term(answers: Answers, gene: str, term: str) -> bool:
    """Either may be wrong, and is then to be named as such, if the other is right."""
    found = exact_matches(answers.catalogue, gene, "gene")
    if len(found) or exact_matches(answers.catalogue, term, "term").empty:
        return len(found) > 0
    # The first word may as well be that of a longer term.
    return not answers.vocabulary["name"].str.lower().str.startswith(f"{gene.lower()} ").any()


def _findings(answers: Answers, leading: pd.DataFrame, rows: int, unfolded: bool) -> str:
    title = "New predictions, the likeliest and most specific first"
    columns = ["term", "term_name", "aspect", "probability", "down_to", "family", "main_dataset"]
    if unfolded:
        table = answers.named(leading[:rows]).assign(family=leading["family"].array[:rows])
        shown = _filled(table, ["gene", "symbol", *columns, "outcome"])
        return text_table(title, shown, rows, len(leading))
    table = grouped(answers, leading[leading["group"] < rows])
    is_family = table["genes"] > 1
    others = table["symbol"] + " and " + (table["genes"] - 1).astype(str) + " more"
    if "outcome" in table:
        confirmed, studied = table["confirmed"].astype(str), table["studied"].astype(str)
        counts = studied + " studied, " + confirmed + " confirmed"
        table["outcome"] = table["outcome"].mask(is_family & (table["studied"] > 0), counts)
    table["genes"] = table["symbol"].mask(is_family, others)
    if is_family.any():
        table["down_to"] = table["least_probability"].where(is_family)
    shown = _filled(table, ["genes", *columns, "outcome", "description"])
    return text_table(title, shown, rows, leading["group"].nunique())


def _gene(gene: GeneAnswer, standing: Standing, rows: int, unfolded: bool) -> list[str]:
    known = gene.known if standing.tools else gene.known.drop(columns="status")
    predicted, leads = (
        _filled(_claims(table, unfolded), [*_OF_TERMS, "outcome", "includes"])
        for table in (gene.predicted, gene.leads)
    )
    return [
        _title(gene),
        _negated(gene.negated, ["term", "term_name"], rows),
        text_table("Predicted functions, the most specific first", predicted, rows),
        text_table(f"{capital(standing.labelled)} functions, the most specific first", known, rows),
        text_table("Other leads", leads, -(-rows // 2)),
        filled_table("Closest homologs", gene.homologs, rows) if len(gene.homologs) else "",
    ]


def _new_gene(gene: GeneAnswer, _: Standing, rows: int, unfolded: bool) -> list[str]:
    """In a genome with no annotations, each aspect has a table of its own."""
    claims = _claims(gene.predicted, unfolded)
    by_aspect = claims.sort_values("assigned", ascending=False, kind="stable").groupby("aspect")
    columns = ["term", "term_name", "probability", "assigned", *_OF_HOMOLOG]
    columns += ["support", "outcome", "includes"]
    return [
        _title(gene),
        *(
            text_table(capital(aspect.replace("_", " ")), _compact(table, columns), rows)
            for aspect, table in by_aspect
        ),
        filled_table("Closest homologs", gene.homologs, rows),
    ]


def _claims(table: pd.DataFrame, unfolded: bool) -> pd.DataFrame:
    """Each claim, and what it `includes`: the nearest of its ancestors, and how many more."""
    if unfolded:
        return table
    includes = {
        term: textwrap.shorten(rows["term_name"].iloc[0], 44, placeholder="...")
        + f" and {len(rows) - 1} more" * (len(rows) > 1)
        for term, rows in table.groupby("folded_into")
    }
    claims = table[table["folded_into"] == ""]
    return claims.assign(includes=[includes.get(term, "") for term in claims["term"]])


def _term(term: TermAnswer, answers: Answers, rows: int) -> list[str]:
    standing, method = answers.standing, answers.results.default_method
    new, known = (term.candidates[term.candidates["known"] == is_it] for is_it in (False, True))
    statuses = ["status"] if (known["status"] != standing.labelled).any() else []
    accuracy = relabelled(term.accuracy[term.accuracy["method"] == method]).drop(columns="method")
    judged = f"{capital(standing.accuracy)}{', for' if standing.tools else ' of'} {method}"
    expected = [
        f"\n{capital(standing.precision)} to expect in the top {top} new genes: {precision:.0%}"
        for top, precision in term.expected_precision.items()
        if pd.notna(precision)
    ]
    if expected:
        meaning = event_in_words(answers.results, short=True)
        expected.append(f"\nThat is their mean probability: the {meaning}.")
    columns = [*_OF_GENES, "family", "outcome", "gene_negations"]
    return [
        f"{term.name} ({term.id})" + "".join(expected) + _families(new),
        text_table("New candidates", _filled(new, columns), rows),
        _negated(term.negated, ["gene", "symbol"], rows),
        text_table(
            f"{capital(standing.labelled)} genes, the best scored first",
            known[["gene", "symbol", "score", *statuses]],
            rows,
        ),
        text_table(judged, accuracy, len(accuracy)),
    ]


def _new_term(term: TermAnswer, answers: Answers, rows: int) -> list[str]:
    method, genes = answers.results.default_method, term.candidates
    columns = ["rank", "gene", "symbol", "probability", "assigned", *_OF_HOMOLOG]
    columns += ["support", "family", "outcome"]
    accuracy = relabelled(term.accuracy[term.accuracy["method"] == method])
    accuracy = accuracy.drop(columns=["method", "optimistic"])
    assigned = f"Genes that it is assigned to: {genes['assigned'].sum():,}"
    return [
        f"{term.name} ({term.id})\n{assigned}{_families(genes)}",
        text_table("Genes, the most probable first", _compact(genes, columns), rows),
        text_table(f"Accuracy of {method}", accuracy, len(accuracy)) if len(accuracy) else "",
    ]


def _families(new: pd.DataFrame) -> str:
    """A line that names the largest families among a term's new genes, if it has any."""
    sizes = new.loc[new["family"] != "", "family"].value_counts()
    named = [f"{name} ({size:,})" for name, size in sizes[sizes > 1][:_FAMILIES_NAMED].items()]
    return f"\nLargest families of the {len(new):,} listed: {'; '.join(named)}" if named else ""


def _filled(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Those of the columns that the table has, less the remarks that no row makes."""
    remarks = {"family", "outcome", "includes", "gene_negations", "description"}
    present = [name for name in columns if name in table]
    return table[[name for name in present if name not in remarks or (table[name] != "").any()]]


def _compact(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Narrow enough for a terminal: a homolog goes by its name if it has one."""
    table = _filled(table, columns)
    names = table["homolog_name"].mask(table["homolog_name"] == "", table["homolog"])
    table = table.assign(homolog=names, assigned=table["assigned"].map({True: "yes", False: ""}))
    return table.drop(columns="homolog_name").rename(columns={"homolog_evidence": "code"})


def _title(gene: GeneAnswer) -> str:
    name = gene.id if gene.symbol == gene.id else f"{gene.symbol} ({gene.id})"
    return f"{name}\n{gene.description}".strip()


def _negated(table: pd.DataFrame, columns: list[str], rows: int) -> str:
    title = "Ruled out by NOT annotations"
    return text_table(title, table[columns + _OF_NEGATIONS], rows) if len(table) else ""
