"""What views ask for, and the answers."""
