"""BRENDA's download as text or JSON, ENZYME's enzyme.dat, and ec2go."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa

from genefunc.model.ligands import as_metal, plain_name, reactants
from genefunc.readers import limits
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.tables.lines import read_text
from genefunc.readers.tables.plain import used_lines
from genefunc.readers.tables.rows import matches
from genefunc.study.files import File

Fact = tuple[str, str, str]
"""An EC number, a factor and a name. The factor `name` gives the enzyme's own."""

_EC = re.compile(r"\d+\.\d+\.\d+\.[A-Za-z]?\d+")
_TEXT_FIELDS = {
    "RN": "name", "RE": "reaction", "SP": "reaction", "NSP": "reaction", "CF": "cofactor",
    "ME": "metal", "IN": "inhibitor", "LO": "localisation",
}  # fmt: skip
_JSON_FIELDS = {
    "reaction": "reaction", "substrates_products": "reaction",
    "natural_substrates_products": "reaction", "cofactor": "cofactor", "metals_ions": "metal",
    "inhibitor": "inhibitor", "localization": "localisation",
}  # fmt: skip
_TOP_CHARACTERS = 20_000
RETIRED = "retired"
_RETIRED = re.compile(r"(deleted|transferred)\b", re.IGNORECASE)
_PROTEINS = re.compile(r"^\s*#[\d,\s]*#")
_REMARKS = re.compile(r"\s(\(#|\|).*|\s\{\w{0,2}\??\}(\s.*|$)|\s<[\d,\s]+>.*")
_MAPPING = re.compile(r"EC:\s*([^>]*?)\s*>\s*GO:(.*?)\s*;\s*(GO:\d{7})", re.IGNORECASE)


def read_enzymes(log: FileLog) -> pd.DataFrame:
    """The distinct facts, with the columns `ec`, `factor` and `name`."""
    if log.path.name.lower().endswith((".tar.gz", ".tgz", ".tar")):
        raise log.error("is an archive; unpack it with `tar xf`, and give the file that it holds")
    if not (top := read_text(File(path=log.path), log, _TOP_CHARACTERS)).strip():
        raise log.error("is empty")
    if top.lstrip().startswith("{"):
        log.source.format, facts = "BRENDA JSON", _brenda_json(log)
    elif re.search(r"^ID\t", top, re.MULTILINE):
        log.source.format, facts = "BRENDA text", _brenda_text(log)
    elif re.search(r"^ID   \d", top, re.MULTILINE):
        log.source.format, facts = "ENZYME", _enzyme(log)
    else:
        raise log.error("is neither BRENDA's download, as text or JSON, nor ENZYME's enzyme.dat")
    table = pd.DataFrame(sorted(_tidied(facts)), columns=["ec", "factor", "name"], dtype=str)
    if not table["factor"].isin(["substrate", "reaction"]).any():
        raise log.error(f"has no reaction in the layout of {log.source.format} that is read here")
    log.note(f"Read {counted(table['ec'].nunique(), 'EC number')} from {log.source.format}.")
    if len(retired := table.loc[table["factor"] == RETIRED, "ec"]):
        log.note(f"Dropped {len(retired):,} that are deleted or transferred ({examples(retired)}).")
    return table[~table["ec"].isin(retired)]


def _tidied(facts: Iterable[Fact]) -> set[Fact]:
    raw = set[Fact]()
    for ec, factor, text in facts:
        raw.update(
            (ec, *f) for f in (reactants(text) if factor == "reaction" else [(factor, text)])
        )
    plain = {spelt: plain_name(*spelt) for spelt in {fact[1:] for fact in raw}}
    return {
        (ec, f, plain[f, name]) for ec, f, name in raw if plain[f, name] or f in ("name", RETIRED)
    }


def _brenda_text(log: FileLog) -> Iterator[Fact]:
    ec, is_open = "", False
    for number, tag, text in _records(log):
        if tag == "ID":
            if is_open:
                raise log.error("an entry begins before the last has ended with ///", number)
            ec, _, remark = map(str.strip, text.partition("("))
            is_open = True
            if _RETIRED.match(remark):
                yield ec, RETIRED, ""
        elif tag == "///":
            is_open = False
        elif _EC.fullmatch(ec):
            yield ec, _TEXT_FIELDS[tag], _REMARKS.sub("", _PROTEINS.sub("", text)).strip()
    if is_open:
        raise log.error(f"ends within the entry {ec!r:.20}; the file may be cut short")


def _records(log: FileLog) -> Iterator[tuple[int, str, str]]:
    """The line, tag and text of each wanted record. An indented line continues the last."""
    wanted = rf"^(({'|'.join([*_TEXT_FIELDS, 'ID'])})\t|///)"
    continues = False

    def choose(lines: pa.Array) -> np.ndarray:
        nonlocal continues
        heads = np.maximum.accumulate(np.where(matches(lines, r"^\s"), -1, np.arange(len(lines))))
        kept = np.append(matches(lines, wanted), continues)[heads]
        continues = kept[-1]
        return kept

    start, record = 0, list[str]()
    for number, line in used_lines(File(path=log.path), log, choose):
        if line[0].isspace():
            record.append(line.strip())
            log.limit(len(record), limits.ENTRY_LINES, "lines in a record")
            continue
        if record:
            yield start, record[0], " ".join(record[1:])
        start, record = number, line.rstrip().split("\t", 1)
    if record:
        yield start, record[0], " ".join(record[1:])


def _brenda_json(log: FileLog) -> Iterator[Fact]:
    def without_remarks(item: dict) -> object:
        return item.get("value", item)  # Comments and references would fill the memory.

    text = read_text(File(path=log.path), log, limits.JSON_CHARACTERS, whole=True)
    try:
        entries = json.loads(text, object_hook=without_remarks)["data"]
        for ec, entry in entries.items():
            if _EC.fullmatch(ec):
                yield ec, "name", str(entry.get("recommended_name") or "")
                for field, factor in _JSON_FIELDS.items():
                    texts = (item for item in entry.get(field) or [] if isinstance(item, str))
                    yield from ((ec, factor, _REMARKS.sub("", item).strip()) for item in texts)
    except json.JSONDecodeError as error:
        raise log.error(
            f"is not sound JSON ({error.msg}); it may be cut short", error.lineno
        ) from None
    except (KeyError, AttributeError, TypeError, RecursionError):
        raise log.error("is JSON, but does not list enzymes under `data` as BRENDA does") from None


def _enzyme(log: FileLog) -> Iterator[Fact]:
    entry: dict[str, list[str]] = {}
    choose = partial(matches, pattern="^(ID|DE|CA|CF|//)")
    for _, line in used_lines(File(path=log.path), log, choose):
        if (tag := line[:2]) != "//":
            entry.setdefault(tag, []).append(line[5:].strip())
            log.limit(len(entry[tag]), limits.ENTRY_LINES, "lines in a record")
            continue
        fields = {t: "\n".join(v).replace("-\n", "-").replace("\n", " ") for t, v in entry.items()}
        if (ec := fields.get("ID")) and _RETIRED.match(fields.get("DE", "")):
            yield ec, RETIRED, ""
        elif ec:
            yield ec, "name", fields.get("DE", "").removesuffix(".")
            yield from ((ec, *fact) for fact in _enzyme_facts(fields))
        entry = {}
    if entry:
        name = entry.get("ID", [""])[0]
        raise log.error(f"ends within the entry {name!r:.20}; it may be cut short")


def _enzyme_facts(fields: dict[str, str]) -> Iterable[tuple[str, str]]:
    reactions = re.split(r"\.(?:\s+|$)", fields.get("CA", ""))
    cofactors = re.split(r";\s*| or | and ", fields.get("CF", "").removesuffix("."))
    return chain(
        (("reaction", re.sub(r"^\(\d+\) ", "", text)) for text in reactions),
        (("metal" if as_metal(name) else "cofactor", name) for name in cofactors),
    )


def read_ec2go(log: FileLog) -> pd.DataFrame:
    """The columns `ec`, `term` and `name`. A class such as 1.1.-.- becomes 1.1."""
    rows = []
    choose = partial(matches, pattern=r"^\s*[^\s!]")
    for number, line in used_lines(File(path=log.path), log, choose):
        if mapping := _MAPPING.fullmatch(" ".join(line.split())):
            rows.append((mapping[1].rstrip(".-;"), mapping[3].upper(), mapping[2].strip()))
        elif line.strip() and not line.lstrip().startswith("!"):
            raise log.error("is not a line of ec2go, such as `EC:1 > GO:name ; GO:0016491`", number)
    if not rows:
        raise log.error("maps no EC number to a GO term")
    return pd.DataFrame(sorted(set(rows)), columns=["ec", "term", "name"])
