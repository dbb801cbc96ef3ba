"""The distance curve (Zeiberg et al. 2020, Algorithm 1) and its features."""
