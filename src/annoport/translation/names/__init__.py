"""Names, numbers and unknown words in translation."""
