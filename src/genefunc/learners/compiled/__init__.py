"""The parts from which several learners build their compiled loops."""
