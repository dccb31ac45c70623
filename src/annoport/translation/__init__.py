"""Phrase-based translation: phrases, language models, the decoder, tuning, senses and names."""
