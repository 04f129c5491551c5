"""From a corpus with syntax to candidate mentions and what is known about each."""
