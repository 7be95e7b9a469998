"""What Dani keeps on disk. docs/stored-formats.md describes each file."""
