# What the jobs that compute run in under `--sdm conda`. After an edit, run scripts/pin_envs.py to
# lock the indirect dependencies too.
channels: [conda-forge]
dependencies:
  - python=3.12.15
  - llvmlite=0.50.0
  - numba=0.68.0
  - numpy=2.5.4
  - pandas=3.0.6
  - pyarrow=25.0.0
  - pydantic=2.14.1
  - scikit-learn=1.9.1
  - scipy=1.18.1
  - threadpoolctl=3.7.0
  - tqdm=4.70.1
  - zstandard=0.25.0
