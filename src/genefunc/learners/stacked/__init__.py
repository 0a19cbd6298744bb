"""The default method: leave-one-out components, combined by a small neural net for all terms."""
