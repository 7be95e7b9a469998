"""Plain data that explains a prediction. Everything here is computed from a snapshot, for either network."""
