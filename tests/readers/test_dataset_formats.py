"""Each named format gives the values that its specification says, with or without a gene table."""

import io

import h5py
import numpy as np
import pandas as pd
import pytest
from handmade import (
    CHILD,
    IDS,
    SYMBOLS,
    A,
    B,
    C,
    D,
    E,
    cells,
    frame,
    gaf,
    gaf_row,
    read_data,
    refused,
    said,
    text,
)

OPEN = {"genes": None}
STUDIES = pytest.mark.parametrize("study", [{}, OPEN], ids=["gene table", "none"])
LABELLED = {"labels.txt": gaf(*(gaf_row(gene, CHILD) for gene in (A, C, E)))}
COUNTS = pd.DataFrame(np.random.default_rng(0).integers(5, 900, (12, 3)), IDS, ["u", "v", "w"])
ROWS = [(gene, *row) for gene, row in zip(IDS, COUNTS.to_numpy(), strict=True)]
STAR = [(A, B), (A, C), (A, D), (B, C)]
DOMAINS = [(A, "PF00001"), (B, "PF00001"), (C, "PF00001"), (A, "PF00002"), (D, "PF00003")]


def origins(inputs):
    return list(inputs.datasets["data"].origins)


def log_cpm(counts):
    return np.log2(1 + counts / counts.sum() * 1e6)


def weights(inputs):
    return {partner: weight for (gene, partner), weight in cells(inputs).items() if gene == A}


def csv(content):
    return content.replace("\t", ",").replace("\n", "\r\n")


def star_counters(*columns):
    names = "N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"
    return [(name, *columns) for name in names]


HTSEQ_COUNTERS = [("__no_feature", 9000, 10, 7), ("__alignment_not_unique", 1, 99999, 3)]
COUNT_TABLES = {
    "htseq": text(*ROWS, *HTSEQ_COUNTERS),
    "htseq with names": text(
        *((g, "abc", *row) for g, *row in ROWS), ("__no_feature", "", 9, 9, 9)
    ),
    "merged star": text(("gene", *COUNTS), *star_counters(100, 2000, 30), *ROWS),
    "featurecounts": '# Program:featureCounts v2.0.1; Command:"featureCounts" "-a"\n'
    + text(
        ("Geneid", "Chr", "Start", "End", "Strand", "Length", *COUNTS),
        *((g, "1;1", "5;90", "50;200", "+;+", 157, *row) for g, *row in ROWS),
    ),
    "gct 1.2": "#1.2\n12\t3\n"
    + text(("Name", "Description", *COUNTS), *((g, 7, *row) for g, *row in ROWS)),
    "gct 1.3": "#1.3\t\t\t\t\t\n12\t3\t2\t2\t\t\n"
    + text(
        ("id", "title", "length", *COUNTS),
        ("dose", "na", "na", 10, 500, 2000),
        ("tissue", "na", "na", "leaf", "root", "leaf"),
        *((g, "a gene", 900, *row) for g, *row in ROWS),
    ),
}


@STUDIES
@pytest.mark.parametrize("name", COUNT_TABLES)
def test_counts_are_those_of_the_samples_and_genes_alone(tmp_path, name, study):
    content = csv(COUNT_TABLES[name]) if study else COUNT_TABLES[name]
    inputs = read_data(tmp_path, "matrix", content, study=study)
    np.testing.assert_allclose(frame(inputs), log_cpm(COUNTS), rtol=1e-5)
    assert origins(inputs) == ["expression"]


@pytest.mark.parametrize(
    ("shares", "column"), [((0.5, 0.5), 0), ((0.97, 0.03), 1), ((0.02, 0.98), 2)]
)
def test_stars_column_is_that_of_the_librarys_strand(tmp_path, shares, column):
    table = pd.DataFrame({0: COUNTS["u"], 1: COUNTS["v"] * shares[0], 2: COUNTS["w"] * shares[1]})
    table = table.astype(int)
    content = text(*star_counters(77, 77, 77)) + table.to_csv(sep="\t", header=False)
    found = frame(read_data(tmp_path, "matrix", content, study=OPEN))
    np.testing.assert_allclose(found, log_cpm(table[[column]]), rtol=1e-5)


@STUDIES
@pytest.mark.parametrize(
    "header",
    [
        ("Name", "Length", "EffectiveLength", "TPM", "NumReads"),
        ("target_id", "length", "eff_length", "tpm", "est_counts"),
        ("transcript_id", "length", "effective_length", "TPM", "expected_count"),
    ],
)
def test_a_samples_tpm_are_summed_over_transcripts_and_joined_by_plus(tmp_path, header, study):
    def sample(scale):
        rows = [
            (f"{g}.t{t}", 900, 750.5, scale * n, 40.5) for n, g in enumerate(IDS) for t in (1, 2)
        ]
        return text(header, *rows)

    inputs = read_data(
        tmp_path, "matrix", sample(1), "a.sf", {"b.sf": sample(3)}, study, plus="b.sf"
    )
    np.testing.assert_allclose(frame(inputs), np.log2(1 + np.outer(range(12), [2, 6])), rtol=1e-5)
    assert [name.split()[0] for name in frame(inputs)] == ["a.sf", "b.sf"]


def test_a_gct_that_contradicts_its_own_sizes_is_refused(tmp_path):
    whole = COUNT_TABLES["gct 1.2"]
    with refused("states 12 rows but has 11"):
        read_data(tmp_path, "matrix", whole.rstrip().rpartition("\n")[0])
    with refused("states 4 samples.* 6 columns, but it has 5"):
        read_data(tmp_path, "matrix", whole.replace("12\t3", "12\t4", 1))


# Skewed and large, so that they would be logged if they were taken for amounts.
VECTORS = np.random.default_rng(1).lognormal(2, 2, (12, 4)).astype(np.float32)
BY_GENE = dict(zip(IDS, VECTORS, strict=True))


def hdf5(arrays, by_digest=False):
    with h5py.File(buffer := io.BytesIO(), "w") as file:
        for number, (name, array) in enumerate(arrays.items()):
            if by_digest:
                stored = np.array(array, [">f8", "<f4"][number % 2])
                file.create_dataset(f"{number:x}", data=stored).attrs["original_id"] = name
            else:
                file[name] = array
    return buffer.getvalue()


def saved(save, *arrays, **named):
    save(buffer := io.BytesIO(), *arrays, **named)
    return buffer.getvalue()


EMBEDDINGS = {
    "an array each": lambda: hdf5(BY_GENE),
    "by residue": lambda: hdf5({f"all/{g} a title": [v / 2, v * 1.5] for g, v in BY_GENE.items()}),
    "by digest, in two types": lambda: hdf5(BY_GENE, by_digest=True),
    "a matrix": lambda: hdf5({"ids": IDS[::-1], "mean": VECTORS[::-1]}),
    "npz each": lambda: saved(np.savez, **BY_GENE),
    "npz matrix": lambda: saved(np.savez_compressed, x=VECTORS, n=np.arange(12), ids=IDS),
    "npy records": lambda: saved(
        np.save, np.array([*BY_GENE.items()], [("id", "U9"), ("x", "4f")])
    ),
}


@pytest.mark.parametrize("name", EMBEDDINGS)
def test_embeddings_are_read_as_they_are(tmp_path, name):
    inputs = read_data(tmp_path, "matrix", EMBEDDINGS[name](), study=OPEN)
    np.testing.assert_allclose(frame(inputs), VECTORS, rtol=1e-5)
    assert origins(inputs) == ["sequence"]


def test_a_bare_matrix_needs_the_names_of_its_rows(tmp_path):
    content = saved(np.save, VECTORS)
    with refused("which genes its 12 rows are(?s:.*)row_names: ids.txt"):
        read_data(tmp_path, "matrix", content)
    for names in ("\n".join(IDS), "".join(f">{gene} a protein\nMKV\n" for gene in IDS)):
        inputs = read_data(tmp_path, "matrix", content, files={"ids": names}, row_names="ids")
        np.testing.assert_array_equal(frame(inputs), VECTORS)
    with refused("has 12 rows, but `row_names` has 11"):
        read_data(tmp_path, "matrix", content, files={"ids": "\n".join(IDS[1:])}, row_names="ids")


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_nothing_is_unpickled_and_damage_is_named(tmp_path):
    objects = np.array([Trap(tmp_path / "ran")] * 12)
    for content in (saved(np.save, objects), saved(np.savez, ids=objects, x=VECTORS)):
        with refused("pickled objects"):
            read_data(tmp_path, "matrix", content)
    assert not (tmp_path / "ran").exists()
    for content in (hdf5(BY_GENE)[:900], saved(np.save, VECTORS)[:-9]):
        with refused("may be damaged"):
            read_data(tmp_path, "matrix", content)
    with h5py.File(buffer := io.BytesIO(), "w") as file:
        file.create_dataset(A, (4,), "f4", external=[(tmp_path / "other", 0, 16)])
    with refused("keeps its values in other files"):
        read_data(tmp_path, "matrix", buffer.getvalue())
    with refused("numbers of one length"):
        read_data(tmp_path, "matrix", hdf5(BY_GENE | {B: [1.0]}))


def hmmer(by_domain, scan, comments=True, accessions=True):
    lines = [
        "# target name  accession" + "  tlen" * by_domain + "  query name  accession"
    ] * comments
    for n, (gene, domain) in enumerate([*DOMAINS, (E, "PF00001")]):
        sides = [
            f"{'n' * accessions}{domain}   {f'{domain}.7' if accessions else '-'}",
            f"{gene} -",
        ]
        sides = [f"{side}  150" if by_domain else side for side in sides[:: 1 if scan else -1]]
        scores = f"{'0.8' if gene == E else '1e-20'}  80.1  0.0"
        rest = (
            "1 1 1e-9 1e-9 8.0 0.0 1 9 1 9 1 9 0.9" if by_domain else "1e-9 8.0 0.0 1.0" + " 1" * 7
        )
        lines.append(" ".join([*sides, scores, rest, '"A, b' + " c" * n]))
    return "\n".join([*lines, "#", "# [ok]"])


@pytest.mark.parametrize(("by_domain", "study"), [(False, {}), (True, OPEN)])
@pytest.mark.parametrize("scan", [False, True])
def test_hmmers_tables_give_each_genes_significant_profiles(tmp_path, by_domain, scan, study):
    for keys in ({}, {"comments": False}, {"accessions": False}):
        content = hmmer(by_domain, scan, **keys)
        inputs = read_data(tmp_path, "sets", content, files=LABELLED, study=study)
        assert cells(inputs) == dict.fromkeys(DOMAINS, 1)
    assert (E, "PF00001") in cells(read_data(tmp_path, "sets", content, at_most=1))


@STUDIES
@pytest.mark.parametrize("hierarchical", [False, True])
def test_orthogroups_are_those_of_the_studys_own_species(tmp_path, hierarchical, study):
    def group(n):
        return (f"N0.HOG{n:07d}", "OG0000000", "n0") if hierarchical else (f"OG{n:07d}",)

    first = ("HOG", "OG", "Gene Tree Parent Clade") if hierarchical else ("Orthogroup",)
    rows = [("x1, x2", f"{A}.t1, {A}.t2, {B}.t1, {C}.t1"), ("x3", ""), ("", f"{D}.t1")]
    content = text((*first, "other", "own"), *((*group(n), *row) for n, row in enumerate(rows)))
    inputs = read_data(tmp_path, "sets", content, files=LABELLED, study=study)
    assert cells(inputs).keys() == {*((g, group(0)[0]) for g in (A, B, C)), (D, group(2)[0])}
    with refused("any of other, own(?s:.*)gene: own"):
        read_data(tmp_path, "sets", content.replace("MGI:", "y"), files=LABELLED, study=study)


def test_eggnogs_lists_are_split_and_its_terms_are_no_features(tmp_path):
    header = "#query", "seed_ortholog", "eggNOG_OGs", "Preferred_name", "GOs", "KEGG_ko", "PFAMs"
    rows = [
        (
            gene,
            "7.X",
            "COG1@1|root,KOG2@2|Fungi, odd",
            SYMBOLS[9],
            CHILD,
            "ko:K00001,ko:K00002",
            pfam,
        )
        for gene, pfam in [(A, "Alpha,Beta_N"), (B, "Alpha"), (C, "-")]
    ]
    content = "## emapper-2.1.12\n" + text(header, *rows)
    found = frame(read_data(tmp_path, "sets", content)).sum()
    assert found.to_dict() == {"Alpha": 2, "Beta_N": 1, "COG1@1": 3, "KOG2@2": 3}
    found = frame(read_data(tmp_path, "sets", content, feature="KEGG_ko")).sum()
    assert found.to_dict() == {"ko:K00001": 3, "ko:K00002": 3}
    with refused("cannot be features"):
        read_data(tmp_path, "sets", content, feature="GOs")


HITS = [(A, A, 0, 400), (B, B, 0, 100), (A, B, 1e-9, 50), (A, C, 1e-30, 100), (D, A, 1e-9, 16)]
HITS += [(A, E, 5.2, 12)]
USUAL = [(a, b, 55.5, 100, 3, 0, 1, 100, 1, 100, chance, bits) for a, b, chance, bits in HITS]
FIELDS = "qseqid sseqid pident length mismatch gapopen qstart qend sstart send evalue bitscore"
BLAST_TABLES = {
    "a header": text(FIELDS.split(), *USUAL),
    "further columns": text(*((*row, 300, "a title, too") for row in USUAL)),
    "chosen columns": text(
        ("bitscore", "qseqid", "qlen", "sseqid", "evalue"),
        *((s, a, 9, b, e) for a, b, e, s in HITS),
    ),
    "outfmt 7": "# BLASTP 2.14.0+\n# Fields: query acc.ver, subject acc.ver, evalue, bit score\n"
    + "# 6 hits found\n"
    + text(*HITS),
}


@STUDIES
@pytest.mark.parametrize("name", BLAST_TABLES)
def test_hits_weigh_the_same_in_every_layout(tmp_path, name, study):
    inputs = read_data(tmp_path, "network", BLAST_TABLES[name], study=study)
    assert weights(inputs) == {B: 0.25, C: 0.5, D: 0.2}
    assert origins(inputs) == ["sequence"]


def test_hits_in_another_database_are_sets_and_never_genes(tmp_path):
    content = text(*((gene, "sp|P04637|P53_HUMAN", *USUAL[2][2:]) for gene in (A, B, C)))
    with refused("no search among the study's own genes(?s:.*)kind: sets"):
        read_data(tmp_path, "network", content, study=OPEN)
    assert frame(read_data(tmp_path, "sets", content, study=OPEN)).index.tolist() == [A, B, C]


def mitab(a, b, taxon=10090, kind='"MI:0915"(physical association)', negative="false"):
    ids = [f"intact:EBI-{gene[4:]}" for gene in (a, b)]
    others = [f'uniprotkb:P0{gene[4:]}|mgi:"{gene}"(a|b)' for gene in (a, b)]
    taxa = "taxid:10090(mouse)|taxid:10090(Mus musculus)", f"taxid:{taxon}(x)"
    middle = "-", "-", 'psi-mi:"MI:0018"(two hybrid)', "Doe (2020)", "pubmed:1"
    scores = f"author score:high|intact-miscore:0.{b[-1]}"
    return (*ids, *others, *middle, *taxa, f"psi-mi:{kind}", "-", "-", scores, *"-" * 20, negative)


@STUDIES
def test_mitab_keeps_the_species_own_interactions(tmp_path, study):
    content = text(
        *(mitab(*edge) for edge in STAR),
        mitab(A, B, kind='"MI:0794"(synthetic genetic interaction defined by inequality)'),
        mitab(A, E, negative="true"),
        mitab(A, IDS[6], taxon=9606),
    )
    inputs = read_data(tmp_path, "network", content, files=LABELLED, study=study)
    assert weights(inputs) == {f"{B}\tgenetic": 1, **{f"{g}\tphysical": 1 for g in (B, C, D)}}
    assert origins(inputs) == ["interactions"]
    assert weights(read_data(tmp_path, "network", content, value=15))[f"{D}\tphysical"] == 0.4


@pytest.mark.parametrize(("name", "study"), [("n.sif", {}), ("n.txt", OPEN)])
@pytest.mark.parametrize("separator", ["\t", " ", ","])
def test_sif_rows_have_any_number_of_partners(tmp_path, separator, name, study):
    rows = [(A, "pp", B, C, IDS[6]), (E,), (D, "pd", A), (B, "pp", C), (C, "pp", D), (B, "pp", D)]
    inputs = read_data(tmp_path, "network", text(*rows, separator=separator), name, study=study)
    assert weights(inputs).keys() == {f"{B}\tpp", f"{C}\tpp", f"{IDS[6]}\tpp", f"{D}\tpd"}
    assert inputs.genes.index.tolist() == IDS


CHANNELS = {B: (0, 900, 0), C: (300, 0, 900), D: (0, 500, 0), E: (0, 0, 900)}
WEBSITE = "coexpression experimentally_determined_interaction database_annotated combined_score"
STRING_TABLES = {
    "website": text(
        ("#node1", "node2", *WEBSITE.split()),
        *((A, g, *(s / 1000 for s in row), 0.9) for g, row in CHANNELS.items()),
    ),
    "api": text(
        ("stringId_A", "stringId_B", "preferredName_A", "preferredName_B", "score", "ascore",
         "escore", "dscore"),
        *(("1.x", "1.y", A, g, 0.9, *(s / 1000 for s in row)) for g, row in CHANNELS.items()),
    ),
    "no header": text(
        *((f"STRG0A12ABC.{A}", f"STRG0A12ABC.{g}", 0, 0, 0, *row, 0, 900)
          for g, row in CHANNELS.items()),
        separator=" ",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", STRING_TABLES)
def test_string_leaves_out_its_curated_channels_in_every_layout(tmp_path, name):
    content = STRING_TABLES[name]
    inputs = read_data(tmp_path, "network", content, files=LABELLED, study=OPEN)
    assert weights(inputs) == {B: 0.9, C: 0.3, D: 0.5}
    assert "literature" not in origins(inputs)
    channels = ["experimental", "database", "coexpression"]
    for bound in (950, 0.95):
        inputs = read_data(tmp_path, "network", content, at_most=bound, channels=channels)
        assert weights(inputs).keys() == {B, C, D, E}
    with refused("no gene is joined to 3"):
        read_data(tmp_path, "network", content, at_most=600, channels=channels)


@pytest.mark.parametrize(
    "header", [["protein1", "protein2", "combined_score"], ["from", "to", "combined_score"], []]
)
def test_strings_combined_score_must_be_asked_for_by_name(tmp_path, header):
    content = text(header, *((f"10090.{a}", f"10090.{b}", 900) for a, b in STAR), separator=" ")
    for keys in ({}, {"weighted": False}, {"format": "pairs"} if header else {"at_least": 700}):
        with refused("only STRING's combined score(?s:.*)value: combined_score"):
            read_data(tmp_path, "network", content, **keys)
    inputs = read_data(tmp_path, "network", content, value="combined_score", origin="interactions")
    assert weights(inputs) == {B: 0.9, C: 0.9, D: 0.9}
    assert "literature" in origins(inputs) and "hold the answers" in said(inputs, "datasets.data")


def test_a_title_does_not_hide_a_commented_header(tmp_path):
    inputs = read_data(tmp_path, "network", "Table S2\n\n" + STRING_TABLES["website"])
    assert weights(inputs) == {B: 0.9, C: 0.3, D: 0.5}


def test_points_between_thousands_are_not_taken_for_fractions(tmp_path):
    content = text(*ROWS[1:], (A, "1.093", 5, 5), *HTSEQ_COUNTERS[1:])
    with refused("'1.093' in column 2.*decimal mark is unclear"):
        read_data(tmp_path, "matrix", content)
    counts = COUNTS.copy()
    counts.loc[A] = 1093, 5, 5
    found = frame(read_data(tmp_path, "matrix", content, decimal=","))
    np.testing.assert_allclose(found, log_cpm(counts), rtol=1e-5)


def test_a_gaf_gives_the_sets_of_another_ontology_only(tmp_path):
    rows = [gaf_row(gene, "MP:0000600") for gene in (A, B, C)] + [gaf_row(D, "MP:0000600", "NOT")]
    assert cells(read_data(tmp_path, "sets", gaf(*rows))).keys() == {
        (gene, "MP:0000600") for gene in (A, B, C)
    }
    with refused("are terms of the ontology"):
        read_data(tmp_path, "sets", gaf())


def test_a_format_names_the_kind_that_it_needs(tmp_path):
    with refused("format hmmer, which needs `kind: sets`"):
        read_data(tmp_path, "network", hmmer(False, True))
    with refused("format gct, which needs `kind: matrix`"):
        read_data(tmp_path, "network", COUNT_TABLES["gct 1.2"])
