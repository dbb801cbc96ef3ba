"""What share of the unlabeled rows is positive, which rows, and how good is a model on them?

``__init__.pyi`` lists the whole public interface. Its names load on first use, so that the
command's help and the workflow's planning never wait for the numerical stack.
"""

import lazy_loader

__version__ = "0.3.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
