"""Optional pretrained models. This is the only package that imports torch, which the `neural` extra installs."""
