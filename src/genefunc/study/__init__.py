"""The study file: its keys, their defaults, and how it is loaded."""
