"""Readers of users' files, one module per family of formats."""
