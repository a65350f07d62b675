"""`python -m nn_core` is the same as `glassnet`."""

import sys

from .cli import main

sys.exit(main())
