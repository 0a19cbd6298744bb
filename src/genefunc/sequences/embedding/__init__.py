"""A vector for each protein, from the ESM-2 protein language models (Lin et al. 2023)."""
