"""The JCED paper's experiments, and an ablation of the default method."""
