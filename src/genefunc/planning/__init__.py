"""From a study to its jobs: what each needs, what it is named, and what it will cost."""
