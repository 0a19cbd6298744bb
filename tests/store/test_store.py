import hashlib
import json
import os
import shutil
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from genefunc.errors import GenefuncError
from genefunc.store import digests, scores
from genefunc.store.digests import digest
from genefunc.store.folders import MANIFEST, is_intact, is_whole, new_folder, read_manifest
from genefunc.store.rounding import ON_GRID, pack, unpack
from genefunc.store.tables import read_matrix, write_matrix

GENES = pd.Index([f"g{n}" for n in range(50)])
VALUES = np.random.default_rng(0).normal(size=(7, 50)).astype(np.float32)


@pytest.fixture
def shard(tmp_path, monkeypatch):
    monkeypatch.setattr(scores, "BYTES_PER_FILE", 700)
    keys = {f"T{n}": f"key{n}" for n in range(7)} | {"twin": "key2"}
    facts = {}
    with new_folder(tmp_path / "shard", facts) as folder:
        facts |= scores.write_scores(folder, GENES, keys, zip(keys.values(), VALUES, strict=False))
    return tmp_path / "shard"


def test_scores_come_back_across_files(shard):
    found = scores.ScoreTable([shard]).read(["T6", "twin", "T0"])
    np.testing.assert_array_equal(found, VALUES[[6, 2, 0]])


def taken_over(shard, folder, terms):
    old, facts = scores.shard_columns(shard), {}
    keys = {term: old[term].key for term in terms} | {"new": "key7"}
    with new_folder(folder, facts) as scratch:
        unchanged = [old[term] for term in terms]
        facts |= scores.write_scores(
            scratch, GENES, keys, [("key7", -VALUES[0])], unchanged=unchanged
        )
    return folder


@pytest.mark.parametrize("has_links", [True, False])
def test_unchanged_columns_outlive_their_first_folder(shard, tmp_path, monkeypatch, has_links):
    if not has_links:
        monkeypatch.setattr(os, "link", Mock(side_effect=PermissionError))
    terms = ["T0", "T1", "T2", "T4"]
    later = taken_over(shard, tmp_path / "later", terms)
    # The second file is mostly of no use, so its one live column is copied.
    links = [(shard / f"scores-{n}.bin").stat().st_nlink for n in range(3)]
    assert links == [1 + has_links, 1, 1]
    shutil.rmtree(shard)
    assert is_intact(later)
    found = scores.ScoreTable([later]).read([*terms, "new"])
    np.testing.assert_array_equal(found, [*VALUES[[0, 1, 2, 4]], -VALUES[0]])


def test_a_link_does_not_hide_damage(shard, tmp_path):
    file = shard / "scores-0.bin"
    file.write_bytes(file.read_bytes()[::-1])
    assert not is_intact(taken_over(shard, tmp_path / "later", ["T0", "T1", "T2"]))


def test_a_function_of_another_column_is_exact_small_and_tied_to_it(tmp_path):
    genes, rng = pd.Index([f"g{n}" for n in range(20_000)]), np.random.default_rng(0)

    def write(name, values, **options):
        facts = {}
        with new_folder(tmp_path / name, facts) as folder:
            facts |= scores.write_scores(folder, genes, {"T": "k"}, [("k", values)], **options)
        return scores.shard_columns(tmp_path / name)["T"]

    leader = write("leader", rng.normal(size=len(genes)))
    follower = write("follower", np.exp(leader.read()), leaders={"T": leader})
    np.testing.assert_array_equal(follower.read(), np.exp(leader.read()))
    assert follower.size < leader.size / 5
    shutil.rmtree(tmp_path / "leader")
    write("leader", rng.normal(size=len(genes)))
    with pytest.raises(GenefuncError, match=r"follower.* made anew"):
        scores.ScoreTable([tmp_path / "follower"]).read(["T"])


def test_blocks_of_genes_read_as_one_table(tmp_path):
    rng, genes = np.random.default_rng(0), pd.Index([f"g{n}" for n in range(3000)])
    values, keys = rng.normal(-5, 3, (2, 3000)), {"T0": "a", "T1": "b"}
    for number, rows in enumerate(np.array_split(rng.permutation(3000), 3)):
        facts, columns = {}, zip("ab", values[:, rows], strict=True)
        with new_folder(tmp_path / str(number), facts) as folder:
            facts |= scores.write_scores(folder, genes, keys, columns, True, ON_GRID, rows)
    found = scores.ScoreTable(sorted(tmp_path.iterdir())).ranking(["T0", "T1"])
    np.testing.assert_array_equal(found, [unpack(pack(row, ON_GRID)).scores() for row in values])
    assert scores.ScoreTable([tmp_path / "2"]).genes.equals(genes[np.sort(rows)])


def test_a_sparse_table_reads_as_a_dense_one(tmp_path):
    terms, facts = pd.Index(list("gfedcba")), {}
    with new_folder(tmp_path / "shard", facts) as folder:
        facts |= scores.write_sparse_scores(
            folder, GENES, terms, sparse.csr_array(VALUES.T.clip(0))
        )
    table = scores.ScoreTable([tmp_path / "shard"])
    assert table.is_sparse
    np.testing.assert_array_equal(table.read(terms), VALUES.clip(0))
    np.testing.assert_array_equal(table.matrix().toarray().T, table.read(table.terms))


@pytest.mark.parametrize("name", [MANIFEST, "scores-0.bin", "genes.parquet"])
def test_any_flipped_bit_is_noticed(shard, name):
    file, rng = shard / name, np.random.default_rng(0)
    content = file.read_bytes()
    places = range(len(content)) if name == MANIFEST else rng.choice(len(content), 60)
    for number, place in enumerate(places):
        flipped = bytearray(content)
        flipped[place] ^= 1 << rng.integers(8)
        file.write_bytes(flipped)
        os.utime(file, (number, number))
        with pytest.raises(GenefuncError, match=rf"{name} .* damaged"):
            scores.ScoreTable([shard]).read(["T0", "T1", "T2"])


def test_a_shortened_file_is_noticed(shard):
    assert is_whole(shard)
    (shard / "scores-2.bin").write_bytes(b"short")
    assert not is_whole(shard)


def test_a_failed_write_leaves_nothing(tmp_path):
    with pytest.raises(ZeroDivisionError), new_folder(tmp_path / "folder") as folder:
        (folder / "half").write_text(str(1 / 0))
    assert not list(tmp_path.iterdir())


def test_a_later_format_is_refused(shard):
    (shard / MANIFEST).write_text(json.dumps({"format": 99}))
    with pytest.raises(GenefuncError, match="Upgrade genefunc"):
        read_manifest(shard)


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(
    "values", [VALUES, VALUES[:, :7], VALUES[:, :7] + VALUES[:, :7].T, np.zeros((3, 3), "f4")]
)
def test_matrices_come_back(tmp_path, kind, values):
    write_matrix(tmp_path / "m", kind(values.clip(0)))
    found = read_matrix(tmp_path / "m")
    assert type(found) is type(kind(values))
    assert (found != values.clip(0)).sum() == 0


def test_digests_tell_content_apart():
    values = [VALUES, VALUES.T, VALUES.astype(float), GENES, GENES[::-1], ["a", "b"], ["ab"]]
    assert len({digest(value) for value in values}) == len(values)
    assert digest(pd.DataFrame({"a": GENES})) == digest(pd.DataFrame({"a": GENES.tolist()}))


def test_a_checksum_is_not_remembered_past_an_edit(tmp_path, monkeypatch):
    (file := tmp_path / "file").write_text("a")
    monkeypatch.setattr(digests, "SECONDS_PER_TICK", -1)
    digests.file_checksum(file)
    file.write_text("bb")
    assert digests.file_checksum(file) == hashlib.sha256(b"bb").hexdigest()
