"""Nopython kernels: arrays in, arrays out. They check no bounds, and import nothing from `coref_nb`."""
