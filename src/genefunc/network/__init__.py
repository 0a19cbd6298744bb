"""The functional network of Wu et al. (2010): which pairs of genes work in one pathway."""
