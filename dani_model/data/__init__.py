"""Files become exchanges, and exchanges become splits."""
