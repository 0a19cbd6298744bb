# What the language model's jobs run in under `--sdm conda`.
# No lock, since conda chooses PyTorch's build by whether the machine has a GPU.
channels: [conda-forge]
dependencies:
  - python=3.12.15
  - llvmlite=0.50.0
  - numba=0.68.0
  - numpy=2.5.4
  - pandas=3.0.6
  - platformdirs=4.13.0
  - pyarrow=25.0.0
  - pytorch=2.13.0
  - scipy=1.18.1
  - tqdm=4.70.1
  - transformers=5.17.0
  - zstandard=0.25.0
