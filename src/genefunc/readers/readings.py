"""The error for a table that could be read in several ways."""

from collections.abc import Mapping

import yaml

from genefunc.errors import InputError
from genefunc.readers.log import FileLog
from genefunc.study.files import File

MOST_READINGS = 8
Readings = Mapping[str, Mapping[str, object]]
"""Leads from a few words, such as "weights from column 3", to the keys that choose that reading."""


def unclear(file: File, log: FileLog, doubt: str, readings: Readings) -> InputError:
    """Say what is in `doubt`, and print the file's entry in the study for each reading."""
    given = file.model_dump(mode="json", exclude_unset=True) | {"path": file.location}
    last = log.source.role.rpartition(".")[2]
    start = "-" if last.isdigit() else f"{last}:"
    lines = [f"{doubt}. Put {'one of these' if len(readings) > 1 else 'this'} in the study:"]
    for meaning, keys in list(readings.items())[:MOST_READINGS]:
        entry = yaml.safe_dump(
            given | dict(keys),
            default_flow_style=True,
            sort_keys=False,
            width=1 << 30,
            allow_unicode=True,
        )
        lines += [f"  # {meaning}", f"  {start} {entry.strip()}"]
    return log.error("\n".join(lines))
