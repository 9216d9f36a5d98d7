"""From probabilities to findings that a person can act on."""
