"""The study's data sets: a catalogue, and the way from its entries to labeled matrices.

``catalogue`` says what each set is, ``sources`` where a copy lies, ``download`` fetches one,
``archives`` and ``formats`` read it, ``binarize`` applies the label rule and ``store`` keeps the
result. The first two import no numerical library, since the workflow plans with them.
"""


class Unavailable(Exception):
    """A data set cannot be had; the message says why, and what would make it available."""
