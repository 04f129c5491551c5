"""The experiments that bench/experiments.py runs. Each is a function of a Runner and a Report."""
