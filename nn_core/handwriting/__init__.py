"""From a picture or some pen strokes to a digit that a network can read, and its answer."""
