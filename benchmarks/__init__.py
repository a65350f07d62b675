"""Speed and capacity, measured. Methods and current figures are in docs/performance.md."""
