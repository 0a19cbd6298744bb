"""The bagged SVM of Guan et al. (2008). Start at `bagging.Bagger` or `estimator.BaggedSVC`.

Equal rows are merged, and 32 rounds are fitted at once, one in each lane of a vector. So a job with
one round costs as much as a job with 25. Narrow data goes to `newton`, and wider data to `dual`.

Both stop by how far the scores still move. The objective of wide data can stay well above its
minimum, because a positive's cost multiplies the smallest violation by up to thousands. In data
with few distinct rows most genes lie exactly on the margin and get exactly -1, where liblinear
would rank them by its last digits. The usual causes of a fit that does not converge are badly
scaled wide features, and a `C` far above the default.
"""
