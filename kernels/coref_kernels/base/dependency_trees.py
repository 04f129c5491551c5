"""Checking dependency trees, given as each token's governing token or -1."""

from coref_kernels.jit import Array, kernel


@kernel
def measure_depths(head: Array, depth: Array) -> int:
    """Fill the zeroed `depth`, a root having 1. Returns a token whose heads lead into a cycle, or -1."""
    for token in range(len(head)):
        ancestor, steps = token, 0
        while ancestor >= 0 and depth[ancestor] == 0:
            depth[ancestor] = -1
            ancestor = head[ancestor]
            steps += 1
        if ancestor >= 0 and depth[ancestor] < 0:
            return token
        level = steps + (depth[ancestor] if ancestor >= 0 else 0)
        ancestor = token
        for step in range(steps):
            depth[ancestor] = level - step
            ancestor = head[ancestor]
    return -1
