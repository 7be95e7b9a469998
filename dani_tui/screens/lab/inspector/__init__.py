"""Why the selected token was written, in as many tabs as there are ways to ask."""
