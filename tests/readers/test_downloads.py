import gzip
import hashlib
import io
import re
import subprocess
import sys
import zipfile
from datetime import date

import numpy as np
import pytest
from handmade import CHILD, IDS, OBO, gaf_row, refused, text, write
from proteomes import random_protein

from genefunc.cli import run as run_command
from genefunc.cli.main import main
from genefunc.readers import limits
from genefunc.readers.downloads import fetch_files, fetch_inputs
from genefunc.readers.inputs import read_inputs
from genefunc.study.files import File
from genefunc.study.load import load_study
from genefunc.study.template import ORGANISMS, go_addresses


@pytest.fixture
def fetch(server, tmp_path):
    def fetched(url=server.url, **options):
        names = {"ontology": "go.obo", "annotations": "a.gaf.gz"}
        files = {role: File(path=f"{url}/{name}") for role, name in names.items()}
        return fetch_files(files, tmp_path / "downloads", lambda _: None, **options)["ontology"]

    return fetched


def test_files_stay_pinned_until_a_refresh(server, fetch, tmp_path):
    first = fetch()
    server.files["go.obo"] = [b"ontology 2"]
    assert fetch().read_bytes() == b"ontology 1"
    assert fetch(pin=False) == first
    assert len(server.requests) == 2
    assert (
        hashlib.sha256(b"ontology 1").hexdigest()
        in (tmp_path / "downloads/downloads.json").read_text()
    )
    assert fetch(refresh=True).read_bytes() == b"ontology 2"
    assert fetch().read_bytes() == b"ontology 2"
    assert len(list((tmp_path / "downloads").iterdir())) == 3


def test_a_check_pins_nothing_but_saves_the_second_transfer(server, fetch):
    fetch(pin=False)
    server.files["go.obo"], server.sent = [b"ontology 2"], 0
    assert fetch().read_bytes() == b"ontology 2"
    assert server.sent == len(b"ontology 2")


def test_a_refresh_that_fails_in_part_moves_no_pin(server, fetch, tmp_path):
    fetch()
    before = sorted((tmp_path / "downloads").iterdir())
    server.files = {"go.obo": [b"ontology 2"]}
    with refused("a.gaf.gz: the server answered 404"):
        fetch(refresh=True)
    assert fetch().read_bytes() == b"ontology 1"
    assert sorted((tmp_path / "downloads").iterdir()) == before


def test_a_damaged_copy_is_replaced_only_by_the_same_release(server, fetch):
    fetch().write_bytes(b"ontology")
    fetch().unlink()
    server.files["go.obo"] = [b"ontology 2"]
    with refused("another release.*genefunc update"):
        fetch()


def test_redirects_are_followed_and_passing_faults_are_retried(server, fetch):
    server.files["go.obo"] = ["/moved"]
    server.files["moved"] = [503, (b"onto", {"Content-Length": 10}), b"ontology 1"]
    assert fetch().read_bytes() == b"ontology 1"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (b"\n<!DOCTYPE html><p>Not here", "sent a web page"),
        (b"<!-- a proxy -->\n<html>", "sent a web page"),
        (b'{"error": "too many requests"}', "sent a message.*too many requests"),
        ((b"\x1f\x8b", {"Content-Length": 99}), "cut off, 4 times"),
        ((gzip.compress(b"labels" * 99)[:-9], {}), "cut off, 4 times"),
        (500, "answered 500 .*4 times"),
        ("/a.gaf", "TooManyRedirects"),
        ((b"", {"Content-Length": limits.FILE_BYTES + 1}), "the limit"),
    ],
)
def test_a_bad_answer_is_never_kept(server, fetch, tmp_path, answer, cause):
    server.files["a.gaf"] = [answer]
    with refused(f"a.gaf.gz: .*{cause}"):
        fetch()
    kept = {path.name[-6:] for path in (tmp_path / "downloads").iterdir()}
    assert kept == {"go.obo", "s.json"}


def domains(rows):
    return text(
        ("gene", "domain"), *((IDS[n % 12], f"PF{n // 12:05d}") for n in range(rows))
    ).encode()


@pytest.fixture
def served(server, tmp_path):
    """Serves a study's table of domains, and gives the bytes that a run would then read."""
    datasets = {"data": {"kind": "sets", "path": f"{server.url}/d.tsv"}}
    study = load_study(write(tmp_path, datasets=datasets))

    def fetched(*answers, **options):
        server.files["d.tsv"] = list(answers)
        local = fetch_inputs(study, tmp_path / "results/downloads", **options)
        return local.datasets["data"].path.read_bytes()

    return fetched


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ([b"Service unavailable\n"], "d.tsv: "),
        ([domains(100) + b"a\tb\tc\n"], "(?s)//127.0.0.1.*d.tsv, line 102.*Nothing was updated"),
        ([domains(79)], "80 rows where the pinned one has 101.*--accept-loss"),
        ([(domains(100)[:-3], {})], "seems cut off"),
        ([(domains(99), {})], "may be cut short"),
        ([(domains(n), {}) for n in range(110, 118)], "seems cut off"),
        ([(b"9\r\ngene\tdom\n\r\n", {"Transfer-Encoding": "chunked"})], "cut off"),
    ],
)
def test_a_bad_release_leaves_the_good_one_in_use(served, tmp_path, answers, cause):
    served(domains(100))
    before = {path: path.read_bytes() for path in (tmp_path / "results/downloads").iterdir()}
    with refused(cause):
        served(*answers, refresh=True)
    assert before == {
        path: path.read_bytes() for path in (tmp_path / "results/downloads").iterdir()
    }
    assert served(500) == domains(100)


def test_a_small_loss_a_gain_without_a_length_and_an_accepted_loss_are_taken(served):
    served(domains(100))
    assert served(domains(81), refresh=True) == domains(81)
    assert served((domains(90), {}), (domains(120), {}), refresh=True) == domains(120)
    assert served(domains(30), refresh=True, accept_loss=True) == served(500) == domains(30)


def test_update_takes_a_loss_only_with_its_option(served, server, tmp_path, monkeypatch):
    monkeypatch.setattr(run_command, "run", lambda _: 0)
    served(domains(100))
    command = ["update", str(tmp_path / "study.yaml"), "--out", str(tmp_path / "results")]
    server.files["d.tsv"] = [domains(50)]
    assert (main(command), main([*command, "--accept-loss"])) == (1, 0)
    assert served(500) == domains(50)


def test_a_first_download_that_cannot_be_read_is_not_pinned(served):
    with refused("d.tsv"):
        served(b"Service unavailable\n")
    assert served(domains(100)) == domains(100)


def test_a_cut_copy_is_not_kept_for_its_etag(served):
    served((domains(50), {"ETag": hashlib.sha256(domains(100)).hexdigest()}), pin=False)
    assert served(domains(100)) == domains(100)


def test_an_ontology_loses_terms_and_not_lines(server, fetch):
    server.files["go.obo"] = [OBO.replace("name:", "xref: a\n" * 9 + "name:").encode()]
    fetch()
    server.files["go.obo"] = [OBO.encode()]
    fetch(refresh=True)
    server.files["go.obo"] = [OBO.rsplit("[Term]", 2)[0].encode() + b"xref: a\n" * 99]
    with refused("4 entries where the pinned one has 6"):
        fetch(refresh=True)


def test_a_password_is_neither_shown_nor_stored(server, fetch, tmp_path):
    fetch(server.url.replace("//", "//me:secret@"))
    assert f"{server.url}/go.obo" in (tmp_path / "downloads/downloads.json").read_text()
    assert "secret" not in (tmp_path / "downloads/downloads.json").read_text()


def test_an_access_key_is_neither_shown_nor_stored():
    file = File.model_validate("https://example.org/get?accesskey=a1&taxId=9606&X-Signature=b2")
    assert file.location == "https://example.org/get?accesskey=hidden&taxId=9606&X-Signature=hidden"
    assert "accesskey=a1" in file.path


def test_pinned_files_are_found_without_slow_imports():
    code = "import sys, genefunc.readers.downloads, genefunc.study.load; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "requests"} & set(modules)


POMBASE = (
    "gene_systematic_id gene_systematic_id_with_prefix gene_name chromosome_id gene_product "
    "external_id gene_type synonyms"
)


def public_files(name):
    """Twelve genes in the layouts of the files that `genefunc init` names."""
    organism, numbers = ORGANISMS[name], range(12)
    taxon, symbols = organism.uniprot_taxon, [f"Abc{n}" for n in numbers]
    orfs, sgd = [f"YAL{n:03d}C" for n in numbers], [f"S{n:09d}" for n in numbers]
    mgi, accessions = [f"MGI:{9000 + n}" for n in numbers], [f"P{n:05d}" for n in numbers]
    proteins = [
        f"{organism.string_taxon}.{orfs[n] if name == 'yeast' else f'ENSP{n:011d}'}"
        for n in numbers
    ]
    spelt, database = {
        "fly": ("FBgn{:07d}", "FLYBASE"),
        "worm": ("WBGene{:08d}", "WormBase"),
        "zebrafish": ("ZDB-GENE-990415-{}", "ZFIN"),
        "arabidopsis": ("AT1G{:04d}0", "TAIR"),
        "pombe": ("SPAC1002.{:02d}c", ""),
        "ecoli": ("b{:04d}", "ASAP"),
    }.get(name, ("MGI:900{}", "MGI"))
    own = mgi if name == "mouse" else [spelt.format(n) for n in numbers]
    tags = own if name in ("arabidopsis", "ecoli") else ["-"] * 12
    subjects = {"human": accessions, "ecoli": accessions, "yeast": sgd}.get(name, own)
    references = {"yeast": sgd, "pombe": own}.get(name, [500 + n for n in numbers])
    orfs = own if name == "pombe" else orfs
    ncbi_taxon, rng = 511145 if name == "ecoli" else taxon, np.random.default_rng(0)
    sequences = [random_protein(rng, 40) for _ in range(13)]
    kinds = ["Entrez Gene", "Systematic Name", "Official Symbol", "Organism ID"]
    biogrid = [
        "#ID",
        *(f"{k} Interactor {e}" for k in kinds for e in "AB"),
        "Experimental System",
        "Experimental System Type",
    ]
    hits = [
        (
            n,
            500,
            500 + n,
            orfs[0],
            orfs[n],
            symbols[0],
            symbols[n],
            ncbi_taxon,
            ncbi_taxon,
            "FRET",
            "physical",
        )
        for n in numbers
    ]
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as zipped:
        zipped.writestr(
            f"BIOGRID-ORGANISM-{organism.species}-5.0.263.tab3.txt", text(biogrid, *hits)
        )
        zipped.writestr("BIOGRID-ORGANISM-Bos_taurus-5.0.263.tab3.txt", "")
    info_header = ["#tax_id", "GeneID", "Symbol", "LocusTag", "Synonyms", "dbXrefs", "type_of_gene"]
    kind = "protein-coding"
    gzipped = {
        "reference_proteomes": "".join(
            f">sp|{accessions[n]}|A_B OS=A b OX={taxon}\n{sequences[n]}\n" for n in numbers
        ),
        "uniprot_sprot": "".join(
            f"ID   A_B\nAC   {entry};\nOX   NCBI_TaxID={of};\nDR   GO; {CHILD}; P:x; IDA:DB.\n"
            f"SQ   SEQUENCE\n     {sequences[n]}\n//\n"
            for entry, of, n in [("P00000", taxon, 0), ("Q99999", 44689, 12)]
        ),
        "gene_info": text(
            info_header,
            *(
                (ncbi_taxon, 500 + n, symbols[n], tags[n], "-", f"{database}:{own[n]}", kind)
                for n in numbers
            ),
        ),
        ".gaf": text(
            *(gaf_row(gene, CHILD, "involved_in", taxon=f"taxon:{taxon}") for gene in subjects[:10])
        ),
        "uniprotkb": text(
            ("Entry", "GeneID", "InterPro"),
            *((accessions[n], f"{references[n]};", "IPR000001;IPR000002;") for n in numbers),
        ),
        "protein.info": text(
            ("#string_protein_id", "preferred_name", "protein_size", "annotation"),
            *((proteins[n], symbols[n], 99, "A protein") for n in numbers),
        ),
        "links.full": text(
            ("protein1", "protein2", "experiments", "combined_score"),
            *((proteins[0], other, 400, 400) for other in proteins[1:]),
            separator=" ",
        ),
    }
    plain = {
        "go-basic": OBO,
        "computed": f"[Term]\nid: {CHILD}\nrelationship: RO:0002161 NCBITaxon:2157\n",
        "groupings": "[Term]\nid: NCBITaxon_Union:0000004\nunion_of: NCBITaxon:2\n",
        "gene_IDs_names": "# Chado database date: 2026-06-01\n"
        + text(
            POMBASE.split(),
            *(
                (
                    g,
                    f"PomBase:{g}",
                    symbols[n],
                    "chromosome_1",
                    "a protein",
                    accessions[n],
                    kind,
                    "",
                )
                for n, g in enumerate(own)
                for kind in ["protein coding gene"]
            ),
        ),
        "SGD_features": text(
            *((sgd[n], "ORF", "Verified", orfs[n], symbols[n], *[""] * 10, "x") for n in numbers)
        ),
        "InterProDomains": text(*(("IPR000001", "Kringle", mgi[n], symbols[n]) for n in numbers)),
        "GenePheno": text(
            *(
                ("a<1>/a<1>", "a<1>", "MGI:1", "B6", "MP:0000600", 12529408, gene, "MGI:2")
                for gene in mgi
            )
        ),
    }
    files = {key: [gzip.compress(content.encode())] for key, content in gzipped.items()}
    return (
        files
        | {key: [content.encode()] for key, content in plain.items()}
        | {"tab3.zip": [archive.getvalue()]}
    )


@pytest.mark.parametrize("organism", ORGANISMS)
def test_the_study_that_init_writes_reads_its_files(server, tmp_path, organism):
    path = tmp_path / "study.yaml"
    assert main(["init", str(path), "--organism", organism]) == 0
    path.write_text(re.sub(r"https?://", f"{server.url}/", path.read_text()))
    server.files = public_files(organism)
    study = load_study(path)
    assert all(url.startswith(server.url) for url in study.input_files().values())
    inputs = read_inputs(fetch_inputs(study, tmp_path / "downloads"))
    assert CHILD in inputs.terms and len(inputs.sequences.proteins) == 12
    assert inputs.sequences.reference.labels.genes.tolist() == ["Q99999"]
    assert {len(dataset.genes) for dataset in inputs.datasets.values()} == {12}
    assert len(server.requests) == len(set(server.requests))
    assert main(["init", str(path), "--organism", organism]) == 1
    assert server.url in path.read_text()


def test_a_dated_study_does_without_todays_reference(tmp_path):
    path = tmp_path / "study.yaml"
    assert main(["init", str(path), "--organism", "E. coli", "--release", "2019-01-01"]) == 0
    study = load_study(path)
    assert study.taxon == 83333 and not study.references and not study.proteins


@pytest.mark.parametrize(
    ("release", "ontology", "annotations"),
    [
        (date(2006, 2, 1), "gene_ontology.obo", "mgi.gaf.gz"),
        (date(2019, 1, 1), "go-basic.obo", "mgi.gaf.gz"),
        (date(2026, 6, 19), "go-basic.obo", "gaf/MOUSE-mod.gaf.gz"),
    ],
)
def test_gos_file_names_follow_the_release(release, ontology, annotations):
    base = f"https://release.geneontology.org/{release}"
    expected = f"{base}/ontology/{ontology}", f"{base}/annotations/{annotations}"
    assert go_addresses(ORGANISMS["mouse"], release) == expected


@pytest.mark.parametrize(("name", "file"), [("human", "goa_human"), ("yeast", "sgd")])
def test_the_archive_has_one_name_for_each_organism(name, file):
    for year in (2004, 2016, 2019):
        _, annotations = go_addresses(ORGANISMS[name], date(year, 3, 1))
        assert annotations.endswith(f"/{year}-03-01/annotations/{file}.gaf.gz")
