"""Adapters for frameworks. Each needs the extra of its name."""
