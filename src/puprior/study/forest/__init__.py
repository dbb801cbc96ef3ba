"""The experiments of Wilton et al. (2022): PU Extra Trees against networks and other forests."""
