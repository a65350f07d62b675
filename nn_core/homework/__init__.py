"""Homework: what is set, each student's own version of it, hand-ins and their marks."""
