"""What the pages share: the frame, the controls, links, and the Python side of the live view."""

import numpy  # noqa: F401 (its BLAS library must be loaded before it can be limited)
from threadpoolctl import threadpool_limits

# Many visitors share few cores, and BLAS threads would only spin waiting for each other.
threadpool_limits(1)
