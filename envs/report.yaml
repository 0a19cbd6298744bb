# What the jobs run in that draw or write pages: genefunc.yaml, and the libraries for that. After an
# edit, run scripts/pin_envs.py.
channels: [conda-forge]
dependencies:
  - python=3.12.15
  - jinja2=3.1.6
  - llvmlite=0.50.0
  - matplotlib-base=3.11.2
  - numba=0.68.0
  - numpy=2.5.4
  - pandas=3.0.6
  - pyarrow=25.0.0
  - pydantic=2.14.1
  - pyyaml=6.0.3
  - scikit-learn=1.9.1
  - scipy=1.18.1
  - threadpoolctl=3.7.0
  - tqdm=4.70.1
  - zstandard=0.25.0
