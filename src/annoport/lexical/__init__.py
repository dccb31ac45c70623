"""What words mean: verb classes and word senses."""
