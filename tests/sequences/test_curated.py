"""References in a study that has labels of its own."""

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
from scipy.special import expit, logit
from studies import edit_study, read_rows, run_study, term, write_rows

from genefunc.cli.main import main
from genefunc.errors import GenefuncError
from genefunc.launch.prepare import prepare
from genefunc.model.labels import Labels
from genefunc.model.ontology import Ontology
from genefunc.readers.proteins.copies import WORD, possible_copies, shared_words
from genefunc.report.answers import Answers
from genefunc.results import Results
from genefunc.sequences.small_terms import capped_by, small_term_scores
from genefunc.store.scores import ScoreTable
from genefunc.study.load import load_study

COPIES = 5
RARE = function_of(0)


def write_curated(folder, **keys):
    """Budding yeast, with five genes of each family. None of the first family has its function."""
    study = write_proteome_study(folder, taxon=559292, annotations="own.tsv", **keys)
    edit_study(study, evaluation={"test_genes": "test.txt"})
    rng, lines = np.random.default_rng(1), (folder / "proteins.faa").read_text().split()
    proteins = {
        f"y{family}x{copy}": mutated(rng, lines[2 * family + 1], 0.15)
        for family in range(FAMILIES)
        for copy in range(COPIES)
    }
    write_fasta(folder / "proteins.faa", proteins)
    families = {name: int(name[1:-2]) for name in proteins}
    rows = [(name, CYTOSOL if family % 2 else NUCLEUS) for name, family in families.items()]
    rows += [(name, function_of(family)) for name, family in families.items() if family]
    write_rows(folder / "own.tsv", rows)
    write_rows(folder / "test.txt", [(name,) for name in proteins if name.endswith("x0")])
    return study, proteins


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return run_study(write_curated(tmp_path_factory.mktemp("yeast"), methods=["stacked"])[0])


def test_sequences_alone_find_the_functions_of_test_genes(results):
    functions = [function_of(family) for family in range(1, FAMILIES)]
    scores = results.scores(terms=functions)[results.genes["is_test"]]
    assert scores.idxmax().tolist() == [f"y{family}x0" for family in range(1, FAMILIES)]


def test_a_term_that_no_gene_has_is_scored_shown_and_exported(results, tmp_path, capsys):
    family = {f"y0x{copy}" for copy in range(COPIES)}
    assert RARE not in results.training.terms
    assert set(results.scores()[RARE].nlargest(COPIES).index) == family
    assert set(Answers(results).term(RARE).candidates["gene"][:COPIES]) == family
    assert main(["show", str(results.folder), "y0x1", RARE]) == 0
    assert "Homologs that have the term, the closest of" in capsys.readouterr().out
    file = tmp_path / "all.tsv"
    assert main(["export", str(results.folder), str(file), "--min-precision", "0.01"]) == 0
    assert family <= {row[0] for row in read_rows(file) if RARE in row}


def test_cross_validation_judges_small_terms_as_new_too(tmp_path):
    study, _ = write_curated(tmp_path, methods=["stacked"], terms={"min_genes": COPIES + 1})
    edit_study(study, evaluation={"test_genes": None})
    results = run_study(study)
    as_new = ScoreTable(results.paths("stacked_as_new"))
    assert function_of(1) in as_new.sparse_terms
    assert as_new.read([function_of(1)]).max() > results.table().read([function_of(1)]).max()
    cafa = results.read("evaluation", "cafa").set_index("aspect")
    assert cafa.at["molecular_function", "fmax"] > 0.9


def test_a_small_term_that_the_lists_lack_has_no_predictions(results):
    """The lists put the test genes on another scale, on which a term can fall below the floor."""
    parts = results.parts | {"stacked_listed": results.parts["stacked_listed"][:-1]}
    answers = Answers(Results(results.folder, results.tables, parts))
    with pytest.raises(GenefuncError, match="has no predictions"):
        answers.evidence("y1x0", RARE)


def learning_jobs(study, out):
    """Jobs are named by all that they read."""
    out.mkdir()
    plan, _ = prepare(load_study(study), out)
    learning = {"reference_model", "carry_over", "likeness", "stacked", "small_terms", "homology"}
    learning |= {"back_test", "gains"}
    names = {name for name, job in plan.jobs.items() if job.rule in learning}
    # Only the lists' own small terms may know the test genes' annotations.
    listed = set(plan.target.inputs["parts"]["stacked_listed"]) - set(plan.tables["stacked"])
    names = {name for name in names if plan.jobs[name].output not in listed}
    assert len(names) == len(learning)
    return names


@pytest.mark.parametrize(
    ("header", "changed"),
    [("OX=559292", 0.3), ("OX=4932", 0), ("OX=4930", 0.3), ("", 0.3), ("OX=9606", 0.01)],
    ids=["the strain", "the species", "its genus", "no taxon", "a false taxon"],
)
def test_no_label_of_a_copy_reaches_a_learner(tmp_path, header, changed):
    """Be it a test gene's, a training gene's or one from after a cut, under whatever ID."""
    study, proteins = write_curated(tmp_path, methods=["stacked", "homology"])
    rng = np.random.default_rng(2)
    copies = {f"c{n} {header}": mutated(rng, p, changed) for n, p in enumerate(proteins.values())}
    write_fasta(tmp_path / "copies.faa", copies | {"other OX=7227": random_protein(rng, 99)})
    files = {name: {"proteins": f"{name}.faa", "annotations": f"{name}.tsv"} for name in BOTH}
    edit_study(study, references=files)
    plans = []
    for told in NUCLEUS, RARE:
        rows = [(f"c{n}", told) for n in range(len(copies))]
        write_rows(tmp_path / "copies.tsv", [*rows, ("other", CYTOSOL)])
        plans.append(learning_jobs(study, tmp_path / told[3:]))
    assert plans[0] == plans[1]
    write_rows(tmp_path / "copies.tsv", [*rows, ("other", NUCLEUS)])
    assert not plans[0] & learning_jobs(study, tmp_path / "control")


BOTH = ["reference", "copies"]


def test_the_labels_of_test_genes_reach_no_learner(tmp_path):
    study, _ = write_curated(tmp_path, methods=["stacked", "homology"])
    before, rows = learning_jobs(study, tmp_path / "a"), read_rows(tmp_path / "own.tsv")
    write_rows(tmp_path / "own.tsv", [(g, RARE if g.endswith("x0") else t) for g, t in rows])
    assert learning_jobs(study, tmp_path / "b") == before


def test_orthologs_stay_in_the_reference_unless_they_are_identical():
    rng = np.random.default_rng(0)
    own = pd.DataFrame({"taxon": 10090, "sequence": [random_protein(rng, 200) for _ in range(9)]})
    shares = [0, 0.02, *[0.1] * 7]
    sequences = [mutated(rng, *pair) for pair in zip(own["sequence"], shares, strict=True)]
    marked = possible_copies(pd.DataFrame({"taxon": 10116, "sequence": sequences}), own)
    assert marked.tolist() == [True] + [False] * 8


def test_shared_words_are_those_that_a_plain_search_finds():
    rng = np.random.default_rng(0)
    others = [random_protein(rng, length) for length in (10, 60, 200)]
    asked = [mutated(rng, text, share) for text in others for share in (0, 0.05, 0.3)]
    asked.append(others[1][-8:] + others[2][:8])
    expected = [
        np.mean([text[at : at + WORD] in "*".join(others) for at in range(len(text) - WORD + 1)])
        for text in asked
    ]
    assert np.allclose(shared_words(asked, others), expected)


def test_small_terms_are_calibrated_capped_and_blind_to_a_genes_own_label():
    """Each of 300 terms is under one modelled term. The references overrate them tenfold."""
    rng, count, ids = np.random.default_rng(0), 600, pd.Index([term(n) for n in range(302)])
    edges = pd.DataFrame({"child": ids[1:], "parent": [ids[0], *[ids[1]] * 300]})
    ontology = Ontology.from_edges(pd.DataFrame({"name": "", "aspect": "a"}, ids), edges)
    genes = pd.Index([f"g{n:03d}" for n in range(count)])
    carried = np.zeros((count, len(ids)), np.float32)
    carried[:, 2:] = (rng.random((count, 300)) < 0.02) * rng.uniform(0.3, 0.99, (count, 300))
    has = rng.random(carried.shape) < carried / 10
    has[:, 1] = True
    parent = logit(np.where(np.arange(count) < 20, 0.02, 0.9)).astype(np.float32)

    def scores(held):
        rows, terms = held.nonzero()
        stated = pd.DataFrame({"gene": genes[rows], "term": ids[terms], "evidence": "", "date": 0})
        given = sparse.csr_array(carried), ontology, Labels.of(genes, ontology, stated), ids[1:2]
        uncapped = small_term_scores(*given, 3, lambda _: 0 * parent)
        return capped_by(uncapped, ontology, ids[1:2], lambda _: parent).toarray()

    found, is_small = scores(has), has.sum(axis=0) < 3
    assert not found[:, ~is_small].any() and (found <= expit(parent)[:, None] + 1e-6).all()
    assert found[20:].sum() == pytest.approx(has[20:, is_small].sum(), rel=0.25)
    gene, column = np.argwhere(has & is_small & (found > 0.03))[-1]
    has[gene, column] = False
    assert scores(has)[gene, column] == pytest.approx(found[gene, column], rel=0.05)
