"""One step of learning on one example, written out as a student would work it on paper."""
