"""A new genome's own datasets, domains and other tools' predictions."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from proteomes import (
    CYTOSOL,
    FAMILIES,
    NUCLEUS,
    function_of,
    mutated,
    random_protein,
    write_fasta,
    write_proteome_study,
)
from scipy import sparse
from studies import edit_study, run_study, term, write_rows

from genefunc.cli.main import main
from genefunc.errors import GenefuncError
from genefunc.learners.products import unit_rows
from genefunc.learners.stacked.kernels import kernel
from genefunc.learners.stacked.views import View
from genefunc.model.ontology import Ontology
from genefunc.readers.inputs import read_inputs
from genefunc.report.answers import Answers
from genefunc.sequences.own_data.blend import Genome, blend
from genefunc.sequences.own_data.datasets import DatasetVotes
from genefunc.sequences.own_data.suggestions import Suggestions
from genefunc.study.load import load_study

COUNT, MODULES, ORPHANS = 600, 20, 100
GENES = np.arange(COUNT)
MODULE, FAMILY = GENES % MODULES, GENES // (3 * MODULES) * MODULES + GENES % MODULES


@pytest.fixture(scope="module")
def genome():
    """A module has a term, and shares its parent with another. The first genes have no homolog.

    Paralogs come in threes, and the homologs of every fifth family point to the wrong module.
    """
    ids = pd.Index([term(n) for n in range(MODULES * 3 // 2)])
    edges = pd.DataFrame({"child": ids[:MODULES], "parent": ids[MODULES:].repeat(2)})
    ontology = Ontology.from_edges(pd.DataFrame({"name": "", "aspect": "a"}, ids), edges)
    rng = np.random.default_rng(0)
    told = np.where(rng.random(COUNT) < 0.2, rng.integers(MODULES, size=COUNT), MODULE)[FAMILY]
    carried = 0.02 + 0.6 * ontology.ancestors[told].toarray() * (GENES >= ORPHANS)[:, None]
    hits = pd.DataFrame({"query": GENES, "subject": FAMILY, "bits": 99.0})[ORPHANS:]
    none = sparse.csr_array(carried.shape, dtype=bool)
    return Genome(
        pd.Index(GENES.astype(str)), ontology, sparse.csr_array(carried, dtype="f4"), hits, none
    )


def levels(groups, seed=1):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(groups.max() + 1, 30))[groups] + 0.5 * rng.normal(size=(COUNT, 30))
    return [View("levels", unit_rows(rows))]


def blended(genome, **views):
    scores, support = blend(genome, [DatasetVotes(genome, views)])
    return scores.toarray(), support


def test_data_reaches_genes_with_no_homolog_and_is_named(genome):
    scores, support = blended(genome, noise=levels(GENES, 2), tissues=levels(MODULE))
    assert (scores[:ORPHANS, :MODULES].argmax(axis=1) == MODULE[:ORPHANS]).mean() > 0.95
    assert (scores[:, :MODULES] <= scores[:, MODULES:].repeat(2, axis=1)).all()
    truth = genome.ontology.ancestors[MODULE].toarray()
    assert np.mean((scores - truth) ** 2) < 0.7 * np.mean((genome.carried.toarray() - truth) ** 2)
    named = support[(support["change"] > 0.2) & (support["term"] < term(MODULES))]
    assert len(named) > ORPHANS / 2 and set(named["source"]) == {"tissues"}
    assert (MODULE[named["neighbour"]] == MODULE[named["gene"]]).mean() > 0.95


@pytest.mark.parametrize("groups", [GENES, FAMILY], ids=["noise", "restated homology"])
def test_a_dataset_that_knows_nothing_new_changes_nothing(genome, groups):
    rows = sparse.eye_array(COUNT, dtype="f4", format="csr")[groups]
    scores, support = blended(genome, sets=[View("sets", rows)], levels=levels(groups))
    assert np.array_equal(scores, genome.carried.toarray()) and support.empty


def test_votes_are_those_of_a_ridge_fitted_without_the_family(genome):
    voters = DatasetVotes(genome, {"tissues": levels(MODULE)}).voters
    gram = kernel(voters.cosines(voters.genes), voters.weights).astype(float)
    genes = np.array([0, voters.genes[7]])
    cosines = voters.cosines(genes)
    for gene, found, alike in zip(
        genes, voters.votes(genes, cosines), kernel(cosines, voters.weights).T, strict=True
    ):
        kept = (FAMILY[voters.genes] != FAMILY[gene]) | (gene < ORPHANS)
        penalty = voters.weights[-1, -1] * np.eye(kept.sum())
        expected = np.linalg.solve(gram[kept][:, kept] + penalty, alike[kept])
        assert np.allclose(found[kept], expected, atol=1e-4) and not found[~kept].any()


def suggested(genome, modules):
    stated = pd.DataFrame({"gene": genome.genes, "term": genome.ontology.ids[modules], "via": "D"})
    return blend(genome, [Suggestions(genome, "tool", stated, genome.ontology)])[0].toarray()


def test_a_tool_counts_as_far_as_it_agrees_with_homologs(genome):
    before = genome.carried.toarray()
    rises = suggested(genome, MODULE) - before
    assert (rises[GENES, MODULE][:ORPHANS] > 0.1).all() and rises.max() < 0.5
    assert (
        np.abs(suggested(genome, np.random.default_rng(0).permutation(MODULE)) - before).max()
        < 0.02
    )


def test_nothing_gives_a_term_that_is_ruled_out(genome):
    banned = np.zeros(genome.carried.shape, bool)
    banned[:ORPHANS, 0] = True
    carried = sparse.csr_array(genome.carried.toarray() * ~banned)
    genome = replace(genome, carried=carried, ruled_out=sparse.csr_array(banned))
    for scores in suggested(genome, MODULE), blended(genome, tissues=levels(MODULE))[0]:
        assert not scores[banned].any() and scores[1, 1] > 0.1


def write_bacterium(folder):
    """Gene `g99` has no homolog, but the domain of the third family and a nucleus from a tool."""
    study = write_proteome_study(folder, taxon=909932, interpro2go="interpro2go")
    rng, lines = np.random.default_rng(1), (folder / "proteins.faa").read_text().split()
    families = {f"g{family}x{copy}": family for family in range(FAMILIES) for copy in range(4)}
    proteins = {name: mutated(rng, lines[2 * n + 1], 0.1) for name, n in families.items()}
    write_fasta(folder / "proteins.faa", proteins | {"g99": random_protein(rng, 90)})
    families["g99"] = 2
    write_rows(folder / "domains.tsv", [(name, f"IPR{n:06d}") for name, n in families.items()])
    lines = [f"InterPro:IPR{n:06d} A > B > GO:a; b ; {function_of(n)}\n" for n in range(FAMILIES)]
    (folder / "interpro2go").write_text("!version date: 2016/06/04 11:14:46\n!\n" + "".join(lines))
    places = [(name, CYTOSOL if n % 2 else NUCLEUS, "IEA") for name, n in families.items()]
    write_rows(folder / "tool.tsv", [("gene", "term", "evidence"), *places])
    datasets = {"domains": {"kind": "sets", "path": "domains.tsv"}}
    edit_study(study, datasets=datasets, predictions={"eggnog": "tool.tsv"}, methods=["stacked"])
    return study


def test_a_study_names_the_domain_behind_a_term(tmp_path, capsys):
    results = run_study(write_bacterium(tmp_path))
    assert results.annotations.annotations.empty and NUCLEUS not in results.scores()
    functions = [function_of(family) for family in range(FAMILIES)]
    assert results.scores(terms=functions).loc["g99"].idxmax() == function_of(2)
    prediction = Answers(results).evidence("g99", function_of(2)).prediction
    assert prediction["main_dataset"] == "interpro2go"
    assert main(["show", str(results.folder), "g99", function_of(2)]) == 0
    assert "IPR000002" in capsys.readouterr().out and "(IPR000002)" in prediction["support"]
    assert "<td>interpro2go</td>" in (results.folder / "report" / "index.html").read_text()


@pytest.mark.parametrize(
    ("text", "keys", "cause"),
    [
        ("!\nIPR000001\tGO:0000100\n", {}, "line 2.*expected a line such as"),
        (f"Pfam:PF00001 7tm > GO:a ; {NUCLEUS}\n", {}, "no dataset has any of its domains"),
        ("InterPro:IPR000001 A > GO:a ; GO:0999999\n", {}, "gives no domain a term"),
        ("", {"annotations": "tool.tsv"}, "for a study without `annotations`"),
    ],
)
def test_suggestions_that_cannot_serve_are_refused(tmp_path, text, keys, cause):
    edit_study(study := write_bacterium(tmp_path), **keys)
    (tmp_path / "interpro2go").write_text(text)
    with pytest.raises(GenefuncError, match=cause):
        read_inputs(load_study(study))


def test_true_stands_for_gos_own_address(tmp_path):
    study = load_study(write_proteome_study(tmp_path, interpro2go=True))
    address = "https://current.geneontology.org/ontology/external2go/interpro2go"
    assert study.input_files()["interpro2go"] == address
