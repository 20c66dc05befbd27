import gc
import os

from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# Hypothesis would also draw the literals of whichever of our modules are imported, which depends on the earlier tests.
providers.is_local_module_file = lambda path: False

# The kernel's terms are never freed, so frequent collections would walk a large heap for nothing.
gc.set_threshold(50_000)

# A refused step costs a user only a proof. Here it is an error, in every process that a test starts as well.
os.environ["PYTHONWARNINGS"] = "error:the kernel refused a step"
