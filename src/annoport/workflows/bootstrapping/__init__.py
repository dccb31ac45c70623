"""Learning in rounds from a model's own labels or from an oracle's (Spreyer et al. 2008)."""
