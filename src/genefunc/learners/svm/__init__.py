"""The bagged SVM of Guan et al. (2008). Start at `bagging.Bagger` or `estimator.BaggedSVC`."""
