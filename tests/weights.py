def bytes_of(run):
    """A run's newest weights, in a form that compares exactly."""
    return {name: weight.tobytes() for name, weight in run.snapshot.network.weights.items()}
