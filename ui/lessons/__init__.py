"""Lessons: TOML files (see docs/lessons.md), what they can measure of a run, and their screens."""
