"""From a picture or some pen strokes to an MNIST-style digit, and a network's prediction for it."""
