"""The kinds of value that options take. argparse quotes a function's name in its errors."""

import argparse
import math
import re
from datetime import date
from pathlib import Path

from genefunc.paths import EXAMPLE


def share(text: str) -> float:
    if not 0 < (value := float(text)) <= 1:
        raise argparse.ArgumentTypeError("should be above 0 and at most 1, such as 0.5")
    return value


def number(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise argparse.ArgumentTypeError("should be a number")
    return value


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("should be 1 or more")
    return int(text)


def word(text: str) -> str:
    if not re.fullmatch(r"\w\S*", text):
        raise argparse.ArgumentTypeError("should be one word")
    return text


def prefix(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]*", text):
        raise argparse.ArgumentTypeError("should be one word, such as UniProtKB")
    return text


def prefixed_id(text: str) -> str:
    if not re.fullmatch(r"\w[\w.-]*:\S+", text) or "://" in text:
        raise argparse.ArgumentTypeError("should be an ID with its prefix, such as PMID:123")
    return text


def day(text: str) -> date:
    return date.fromisoformat(text)


def study_file(name: str) -> Path:
    return EXAMPLE if name == "example" and not Path(name).is_file() else Path(name)
