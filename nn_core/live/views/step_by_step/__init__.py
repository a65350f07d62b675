"""The Step by step page: one step of learning, worked through."""
