"""Homework: doing it, handing it in and marking it."""
