"""The work of each rule: read from the store, call the mathematics, write to the store."""
