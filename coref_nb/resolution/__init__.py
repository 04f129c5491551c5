"""From candidate mentions to arcs, scores and clusters. Training takes the same path."""
