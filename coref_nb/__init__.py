"""Fast coreference resolution, training, scoring and error analysis on a CPU."""
