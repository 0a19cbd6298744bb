# What the embedded search's jobs run in under `--sdm conda`.
# No lock, since pyopal comes from PyPI.
channels: [conda-forge]
dependencies:
  - python=3.12.15
  - llvmlite=0.50.0
  - numba=0.68.0
  - numpy=2.5.4
  - pandas=3.0.6
  - pip=26.2.1
  - pyarrow=25.0.0
  - scipy=1.18.1
  - tqdm=4.70.1
  - zstandard=0.25.0
  - pip:
      - pyopal==0.7.3
      - scoring-matrices==0.3.5
