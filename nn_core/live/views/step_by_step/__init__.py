"""The Step by step page: one forward pass, backpropagation and weight update, worked through."""
