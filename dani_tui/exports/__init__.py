"""Taking results away."""
