"""The default method: leave-one-out components, combined by one small network for all terms."""
