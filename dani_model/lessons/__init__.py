"""Lessons as data: their format, the measures that they quote, and a check of their claims. See docs/lessons.md."""
