"""The named formats of datasets, each recognised by its own signature."""
