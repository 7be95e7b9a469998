"""The examples behind the model."""
