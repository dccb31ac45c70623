"""The parts of `check`: its result, and what it looks for in one text, in a pair of texts and in a model."""
