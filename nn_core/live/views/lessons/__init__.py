"""The Lessons page: the list, and each lesson."""
