"""Lessons: TOML files (see docs/lessons.md), and what they can measure of a run."""
