"""The study that `genefunc annotate` writes from its options."""

import re
import sys
from pathlib import Path
from typing import Any

import yaml

from genefunc.errors import GenefuncError
from genefunc.paths import RESOURCES
from genefunc.store.digests import digest
from genefunc.store.folders import STORE, atomically
from genefunc.study.embedding import locate_model
from genefunc.study.load import load_study, parse_study
from genefunc.study.schema import Study
from genefunc.study.sequences import CONSTRAINTS, GO, SWISS_PROT

EXAMPLE = RESOURCES / "proteome" / "study.yaml"
_HEADING = (
    "# Written by `genefunc annotate` ({}).\n"
    "# Once you have edited it, give it to `genefunc run`.\n"
)


def write_study(
    path: Path,
    proteins: str,
    taxon: str | None,
    gff: str | None,
    reference: list[list[str]],
    ontology: str | None,
    taxon_constraints: list[str],
    search: str | None,
    embedding: str | None = None,
) -> None:
    """Replace no study but an unedited one of an earlier `annotate`."""
    keys: dict[str, Any] = {"proteins": _place(proteins)}
    if proteins == "example" and not Path(proteins).exists():
        keys = _example()
    given = {
        "genes": gff and _place(gff),
        "taxon": taxon is not None and _number(taxon),
        "ontology": ontology and _place(ontology),
        "references": _references(reference),
        "taxon_constraints": [_place(file) for file in taxon_constraints],
        "search": search,
        "embedding": embedding and embedding.strip() and str(locate_model(embedding)),
    }
    keys |= {key: value for key, value in given.items() if value}
    if not ("references" in keys and "ontology" in keys):
        keys.setdefault("ontology", f"{GO}/go-basic.obo")
        both = {"proteins": SWISS_PROT, "annotations": SWISS_PROT}
        keys.setdefault("references", {"swissprot": both})
        keys.setdefault("taxon_constraints", [f"{GO}/{name}" for name in CONSTRAINTS])
    study = parse_study(keys, Path.cwd(), "genefunc annotate")
    keys["search"] = study.search
    if any(isinstance(place, str) for place in study.input_files().values()):
        _check_before_downloading(study)
    _write(path, yaml.safe_dump(keys, sort_keys=False, allow_unicode=True, width=1000))
    print(f"Wrote {path}, with `search: {keys['search']}`.", file=sys.stderr)


def _place(given: str) -> str:
    """Absolute, since the study's paths would start from the results folder."""
    return given if "://" in given else str(Path(given).expanduser().absolute())


def _example() -> dict[str, Any]:
    study = load_study(EXAMPLE)
    return study.model_dump(mode="json", exclude_unset=True, exclude={"methods", "search"})


def _number(taxon: str) -> int:
    """A name is looked up once, and the user sees what it was taken for."""
    from genefunc.sequences.taxonomy import describe, find_taxon

    number = find_taxon(taxon)
    print(f"The taxon is {describe(number)}.", file=sys.stderr)
    return number


def _references(pairs: list[list[str]]) -> dict[str, dict[str, str]]:
    references: dict[str, dict[str, str]] = {}
    for number, (proteins, annotations) in enumerate(pairs, 1):
        name = re.sub(r"[^\w-]", "_", Path(proteins).name.partition(".")[0])[:40]
        name = f"{name}_{number}" if name in references or not name else name
        references[name] = {"proteins": _place(proteins), "annotations": _place(annotations)}
    return references


def _check_before_downloading(study: Study) -> None:
    from genefunc.readers.proteins.proteome import read_proteins
    from genefunc.readers.tables.plain import open_log

    if study.proteins and isinstance(study.proteins.path, Path):
        log = open_log(study.proteins.path, "proteins")
        proteins = read_proteins(study.proteins, log)
        if study.taxon is None and not (proteins["number"] + proteins["species"]).any():
            raise log.error("its headers name no organism; give --taxon, of any rank")


def _write(path: Path, body: str) -> None:
    """The heading holds a digest of the rest, which shows whether anybody has edited it."""
    try:
        if path.exists():
            text = path.read_text(encoding="utf-8", errors="replace")
            earlier = "".join(text.splitlines(keepends=True)[2:])
            if text != _HEADING.format(digest(earlier)) + earlier:
                raise GenefuncError(
                    f"{path} has been edited, or was not written by `genefunc annotate`. Run it "
                    f"with `genefunc run {path}`, or give another --out."
                )
        (path.parent / STORE).mkdir(parents=True, exist_ok=True)
        with atomically(path) as scratch:
            scratch.write_text(_HEADING.format(digest(body)) + body, encoding="utf-8")
    except OSError as error:
        raise GenefuncError(f"Cannot write {path}: {error.strerror}.") from None
