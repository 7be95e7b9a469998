"""Training data composed from the model-written parts in data/. The same seed gives the same data everywhere."""
