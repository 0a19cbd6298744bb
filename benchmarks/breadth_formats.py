"""Generated files in other programs' formats, with the rows and columns that real ones have."""

from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

Rows = Iterator[Iterable[object]]
RNG = np.random.default_rng(0)


class Genome:
    """Each gene has a few terms and domains, and two transcripts of six exons."""

    def __init__(self, size: int, terms: list[str]) -> None:
        self.genes = [f"g{number}" for number in range(size)]
        self.terms = dict(zip(self.genes, RNG.choice(terms, (size, 12)).tolist(), strict=True))
        families = np.char.mod("PF%05d", RNG.integers(size // 6, size=(size, 3))).tolist()
        self.domains = dict(zip(self.genes, families, strict=True))

    def parts(self, gene: str) -> Iterator[tuple[str, str, list[object]]]:
        """Each feature's transcript, type and first eight columns."""
        start = 10_000 * int(gene[1:]) + 1
        kinds = [("", "gene")] + [
            (f"{gene}.t{n}", kind) for n in (1, 2) for kind in ["mRNA", *["exon", "CDS"] * 6]
        ]
        for place, (transcript, kind) in enumerate(kinds):
            phase = 0 if kind == "CDS" else "."
            yield transcript, kind, ["c1", "x", kind, start + place, start + 9000, ".", "+", phase]

    def pairs(self, per_gene: int) -> Iterator[tuple[str, str]]:
        partners = RNG.integers(len(self.genes), size=(len(self.genes), per_gene)).tolist()
        for gene, own in zip(self.genes, partners, strict=True):
            yield from ((gene, self.genes[other]) for other in own)


def gff3(genome: Genome) -> Rows:
    yield ["##gff-version 3"]
    for gene in genome.genes:
        for number, (transcript, kind, cells) in enumerate(genome.parts(gene)):
            own = {
                "gene": f"ID={gene};Name=sym{gene};biotype=protein_coding",
                "mRNA": f"ID={transcript};Parent={gene};biotype=protein_coding",
                "exon": f"ID={transcript}.exon{number};Parent={transcript}",
                "CDS": f"ID={transcript}.cds;Parent={transcript};protein_id=p{transcript}",
            }
            yield [*cells, own[kind]]


def gtf(genome: Genome) -> Rows:
    for gene in genome.genes:
        for number, (transcript, kind, cells) in enumerate(genome.parts(gene)):
            cells[2] = "transcript" if kind == "mRNA" else kind
            own = f'transcript_id "{transcript}"; exon_number "{number}"; ' * bool(transcript)
            rest = f'gene_name "sym{gene}"; gene_source "x"; gene_biotype "protein_coding";'
            yield [*cells, f'gene_id "{gene}"; {own}{rest}']


def gpi(genome: Genome) -> Rows:
    yield ["!gpi-version: 1.2"]
    for gene, form in product(genome.genes, ["", "-p1", "-p2", "-t1", "-t2"]):
        kind, parent = ("protein", f"XDB:{gene}") if form else ("gene", "")
        names = [gene + form, f"sym{gene}", "a name", f"old{gene}|older{gene}"]
        yield ["XDB", *names, kind, "taxon:9606", parent, f"RefSeq:NP_{gene[1:]}", ""]


def gpad(genome: Genome) -> Rows:
    yield ["!gpa-version: 1.1"]
    for (gene, terms), code in product(genome.terms.items(), ["ECO:0000314", "ECO:0000501"]):
        for term in terms:
            yield ["XDB", gene, "enables", term, "PMID:1", code, "", "", 20190105, "XDB", "", ""]


def uniprot(genome: Genome) -> Rows:
    yield ["Entry", "Entry Name", "Gene Names", "Gene Ontology (GO)", "Pfam"]
    for gene, terms in genome.terms.items():
        named = "; ".join(f"some process [{term}]" for term in terms)
        yield [gene, f"{gene}_HUMAN", f"sym{gene}", named, ";".join(genome.domains[gene]) + ";"]


def eggnog(genome: Genome) -> Rows:
    """It lists the ancestors too, which makes about a hundred terms a gene."""
    yield ["## emapper-2.1.12"]
    yield [
        "#query", "seed_ortholog", "evalue", "score", "eggNOG_OGs", "max_annot_lvl", "COG_category",
        "Description", "Preferred_name", "GOs", "EC", "KEGG_ko", "KEGG_Pathway", "KEGG_Module",
        "KEGG_Reaction", "KEGG_rclass", "BRITE", "KEGG_TC", "CAZy", "BiGG_Reaction", "PFAMs",
    ]  # fmt: skip
    for place, gene in enumerate(genome.genes):
        others = genome.genes[place : place + 8]
        terms = ",".join(sorted({term for other in others for term in genome.terms[other]}))
        first = [f"{gene}.t1", f"7227.FBpp{place}", "1e-50", 200, f"COG{place // 9}@1|root"]
        yield [*first, "1|root", "S", "a protein", "-", terms, *"-" * 10, genome.domains[gene][0]]


def interproscan(genome: Genome) -> Rows:
    for gene, isoform, source in product(genome.genes, (1, 2), ["Pfam", "SMART", "Gene3D"]):
        for place, family in enumerate(genome.domains[gene]):
            hit = [source, family, "a domain", 1 + place, 90, "1.0E-20", "T", "05-01-2024"]
            terms = "|".join(f"{term}(InterPro)" for term in genome.terms[gene][place::4])
            entry = [f"IPR0{family[2:]}", "a domain", terms, "-"]
            yield [f"{gene}.t{isoform}", f"{int(gene[1:]):032x}", 400, *hit, *entry]


def pannzer(genome: Genome) -> Rows:
    yield ["qpid", "ontology", "goid", "desc", "ARGOT_score", "ARGOT_PPV", "ARGOT_rank"]
    for (gene, terms), isoform in product(genome.terms.items(), (1, 2)):
        for rank, term in enumerate(terms, 1):
            yield [f"{gene}.t{isoform}", "BP", term[3:], "some process", 9.5, 0.71, rank]


def trinotate(genome: Genome) -> Rows:
    yield [
        "#gene_id", "transcript_id", "sprot_Top_BLASTX_hit", "RNAMMER", "prot_id", "prot_coords",
        "sprot_Top_BLASTP_hit", "Pfam", "SignalP", "TmHMM", "eggnog", "Kegg",
        "gene_ontology_BLASTX", "gene_ontology_BLASTP", "gene_ontology_Pfam", "transcript",
        "peptide",
    ]  # fmt: skip
    for (gene, terms), isoform in product(genome.terms.items(), (1, 2, 3)):
        named = "`".join(f"{term}^biological_process^some process" for term in terms)
        yield [gene, f"{gene}.t{isoform}", *"." * 10, named, named, *"." * 3]


def hmmer(genome: Genome) -> Rows:
    yield ["# target name accession query name accession E-value score bias E-value score bias"]
    for (gene, families), isoform in product(genome.domains.items(), (1, 2, 3, 4)):
        for family in families:
            numbers = "1.2e-30 105.3 0.1 1.5e-30 104.9 0.1 1.1 1 0 0 1 1 1 1"
            yield [f"d{family}   {family}.21 {gene}.t{isoform}   -   {numbers} A domain's family"]
    yield ["# Program:         hmmscan"]


def orthofinder(genome: Genome) -> Rows:
    yield ["Orthogroup", "ours", *(f"species{n}" for n in range(30))]
    for start in range(0, len(genome.genes), 3):
        own = ", ".join(f"{gene}.t1" for gene in genome.genes[start : start + 3])
        yield [f"OG{start:07d}", own, *(f"s{n}_{start}a, s{n}_{start}b" for n in range(30))]


def blast(genome: Genome) -> Rows:
    for number, (one, other) in enumerate(genome.pairs(50)):
        scores = [f"{1 + number % 9}.2e-{10 + number % 90}", 50 + number % 400]
        yield [f"{one}.t1", f"{other}.t1", 45.5, 300, 120, 4, 1, 300, 1, 300, *scores]


def mitab(genome: Genome) -> Rows:
    method, kind = 'psi-mi:"MI:0018"(two hybrid)', 'psi-mi:"MI:0915"(physical association)'
    for number, pair in enumerate(genome.pairs(20)):
        ids = [f"uniprotkb:{gene}" for gene in pair]
        others = [f"intact:EBI-{gene[1:]}|ensembl:E{gene}" for gene in pair]
        aliases = [f"uniprotkb:sym{gene}(gene name)|psi-mi:{gene}_human(short)" for gene in pair]
        paper = [method, "Someone et al. (2010)", f"pubmed:{number // 50}"]
        origin = [*["taxid:9606(human)"] * 2, kind, 'psi-mi:"MI:0469"(IntAct)']
        yield [*ids, *others, *aliases, *paper, *origin, f"intact:EBI-{number}", "-"]


def feature_counts(genome: Genome) -> Rows:
    yield ["# Program:featureCounts v2.0.6"]
    yield ["Geneid", "Chr", "Start", "End", "Strand", "Length", *(f"s{n}.bam" for n in range(200))]
    for gene in genome.genes:
        yield [gene, "c1;c1", "1;50", "40;900", "+;+", 890, *RNG.geometric(0.01, 200).tolist()]


def salmon(genome: Genome) -> Rows:
    """Of one sample."""
    yield ["Name", "Length", "EffectiveLength", "TPM", "NumReads"]
    amounts = RNG.lognormal(1, 2, 3 * len(genome.genes)).round(4).tolist()
    for (gene, isoform), amount in zip(product(genome.genes, (1, 2, 3)), amounts, strict=True):
        yield [f"{gene}.t{isoform}", 1500, 1320.5, amount, round(30 * amount, 3)]
