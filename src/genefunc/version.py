"""Apart from `__init__`, so that no module has to import from the top."""

__version__ = "0.3.0"
