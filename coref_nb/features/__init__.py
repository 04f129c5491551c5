"""Basic features by name, and the templates that conjoin them."""
