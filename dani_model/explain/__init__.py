"""Plain data that explains a prediction. All of it is computed from the weights that made it."""
