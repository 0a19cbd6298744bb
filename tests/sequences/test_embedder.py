"""The real ESM-2 with 8M parameters, against `transformers`."""

import shutil

import numpy as np
import pytest
from proteomes import FAMILIES, function_of, random_protein, write_proteome_study
from studies import edit_study, run_jobs, run_study

from genefunc.errors import GenefuncError
from genefunc.readers.proteins.hub import fetch_model

pytestmark = pytest.mark.model

NAME = "facebook/esm2_t6_8M_UR50D"
UBIQUITIN = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG"
INSULIN = (
    "MALWMRLLPLLALLALWGPDPAAAFVNQHLCGSHLVEALYLVCGERGFFYTPKTRREAEDLQVGQVELGGGPGAGSLQPLALEGSLQKRG"
    "IVEQCCTSICSLYQLENYCN"
)
LONG = (UBIQUITIN + INSULIN) * 3 + "K"
PROTEINS = [
    UBIQUITIN,
    LONG,
    "M",
    INSULIN,
    "MKXBUZOJAG",
    random_protein(np.random.default_rng(0), 30),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return fetch_model(NAME, None, tmp_path_factory.mktemp("pins"), refresh=False, pin=True)


@pytest.fixture(scope="module")
def expected(folder):
    import torch
    from transformers import AutoModel, AutoTokenizer

    model, tokenizer = AutoModel.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)

    def states(window):
        with torch.no_grad():
            found = model(**tokenizer(window, return_tensors="pt"), output_hidden_states=True)
        return np.array([layer[0, 1:-1].numpy() for layer in found.hidden_states])

    def vector(protein):
        windows = [protein[:280], protein[280:]] if protein is LONG else [protein]
        at = np.concatenate([states(window) for window in windows], axis=1)
        return np.r_[at[3].mean(0), at[3][:32].mean(0), at[4].max(0), at[5].mean(0)]

    return np.array([vector(protein) for protein in PROTEINS])


def embedder(*arguments, **options):
    from genefunc.sequences.embedding.embedder import Embedder

    return Embedder(*arguments, **options)


@pytest.mark.parametrize("way", ["floats", "padded"])
def test_floats_give_what_transformers_gives(folder, expected, way):
    np.testing.assert_allclose(embedder(folder, way)(PROTEINS), expected, atol=0.02)


def test_bytes_err_little_and_alike_in_any_company(folder, expected):
    found = embedder(folder, "bytes", threads=2)(PROTEINS)
    assert np.square(found - expected).mean() < 0.01 * expected.var(axis=0).mean()
    np.testing.assert_array_equal(embedder(folder, "bytes")([INSULIN])[0], found[3])


def test_a_model_with_missing_or_cut_weights_is_refused(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "model")
    from safetensors.numpy import load_file, save_file

    weights = load_file(copy / "model.safetensors")
    del weights["esm.encoder.layer.2.output.dense.weight"]
    save_file(weights, copy / "model.safetensors", {"format": "pt"})
    with pytest.raises(GenefuncError, match=r"lack encoder\.layer\.2"):
        embedder(copy)
    (copy / "model.safetensors").write_bytes((copy / "model.safetensors").read_bytes()[: 10**6])
    with pytest.raises(GenefuncError, match="cannot be loaded"):
        embedder(copy)


def test_a_study_pins_its_model_and_needs_the_hub_only_once(folder, tmp_path, monkeypatch):
    study = write_proteome_study(tmp_path, embedding=NAME, methods=["stacked"])
    results = run_study(study)
    functions = [function_of(family) for family in range(FAMILIES)]
    assert results.scores("stacked", functions).idxmax().tolist() == [
        f"g{family}" for family in range(FAMILIES)
    ]
    assert folder.name in (results.folder / "provenance.yaml").read_text()
    monkeypatch.setattr("huggingface_hub.snapshot_download", None)
    assert not run_jobs(study, results.folder)
    # The same files in a folder are the same model.
    edit_study(study, embedding=shutil.copytree(folder, tmp_path / "esm").name)
    assert not {"embed", "carry_over"} & {job.rule for job, _ in run_jobs(study, results.folder)}
