"""Wu et al. (2010): a functional network from RVM ensembles."""
