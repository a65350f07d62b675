import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # tests run side by side

from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")
