"""Known and predicted annotations, in the formats that other tools take."""
