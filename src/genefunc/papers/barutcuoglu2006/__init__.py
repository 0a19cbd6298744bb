"""Barutcuoglu et al. (2006): one Bayes net over a sub-hierarchy of yeast processes."""
