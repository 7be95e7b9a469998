"""Files and seeds become examples, examples become splits, and splits become ids."""
