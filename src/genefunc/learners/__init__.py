"""Learners on arrays, following scikit-learn's conventions."""
