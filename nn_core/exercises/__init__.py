"""Coding exercises: a student writes one piece of the network, and it is checked."""
