"""How good is a score, when the only labels are some of the positives?

Ordinary metrics count every hidden positive that a model finds as a mistake. These take the share
of hidden positives into account, and estimate what the true labels would have given (Jain, White
and Radivojac, AAAI 2017; Ramola, Jain and Radivojac, PSB 2019).
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
