"""Semantic classes of English verbs, from their use and their translations (Tsang, Stevenson and Merlo 2002)."""
