"""Lægreid et al. (2003): rules from the fibroblast serum response."""
