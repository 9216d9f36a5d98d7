"""JCED's joint representation: two embeddings and numbers, then self-attention (eq. 8-17)."""
