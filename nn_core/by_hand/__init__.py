"""One training step on one example, forward pass and backpropagation, as worked on paper."""
