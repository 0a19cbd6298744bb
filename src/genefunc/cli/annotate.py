"""genefunc annotate"""

import argparse
from pathlib import Path

from genefunc.cli import run as run_command

HELP = "Predict the functions of a genome from its proteins. Other options go to Snakemake."
STUDY = "study.yaml"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "proteins", metavar="FASTA", help="the proteins, or `example` for the bundled ones"
    )
    parser.add_argument(
        "--taxon",
        help="the organism's scientific name or NCBI number, of any rank; needed unless the "
        "headers give it",
    )
    parser.add_argument(
        "--gff", metavar="FILE", help="GFF3 or GTF that says which proteins are of one gene"
    )
    parser.add_argument(
        "--reference",
        nargs=2,
        action="append",
        default=[],
        metavar=("FASTA", "ANNOTATIONS"),
        help="annotated proteins; may be repeated (default: Swiss-Prot, downloaded once)",
    )
    parser.add_argument("--ontology", metavar="OBO", help="the ontology (default: GO, downloaded)")
    parser.add_argument(
        "--taxon-constraints",
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="GO's constraints (default: downloaded, unless the reference and ontology are given)",
    )
    parser.add_argument(
        "--search",
        type=str.lower,
        choices=["diamond", "embedded"],
        help="what finds the homologs (default: DIAMOND if it is installed)",
    )
    parser.add_argument(
        "--embedding",
        metavar="MODEL",
        help="also use an ESM-2 language model: a folder, or a name on the Hugging Face hub such "
        "as facebook/esm2_t6_8M_UR50D",
    )
    run_command.add_out(parser, "results")
    run_command.add_options(parser)
    parser.epilog = (
        f"The options are written to {STUDY} in the results folder, which `check`, `run` and "
        "`update` take as any other study."
    )


def run(args: argparse.Namespace) -> int:
    from genefunc.launch.annotate import write_study

    args.study = Path(args.out, STUDY)
    names = ["proteins", "taxon", "gff", "reference", "ontology", "taxon_constraints", "search"]
    write_study(args.study, **{name: vars(args)[name] for name in [*names, "embedding"]})
    return run_command.run(args)
