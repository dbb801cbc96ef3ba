"""One module for each way to estimate the prior. The registry lists them."""
