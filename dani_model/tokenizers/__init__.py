"""Text to tokens and back, and the templates that lay a conversation out as tokens."""
