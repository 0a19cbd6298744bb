# What DIAMOND's jobs run in under `--sdm conda`.
# No lock, since DIAMOND comes from bioconda.
channels: [conda-forge, bioconda]
dependencies:
  - python=3.12.15
  - diamond=2.1.14
  - numba=0.68.0
  - numpy=2.5.4
  - pandas=3.0.6
  - pyarrow=25.0.0
  - scipy=1.18.1
  - tqdm=4.70.1
  - zstandard=0.25.0
