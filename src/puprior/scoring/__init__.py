"""From ``Data`` to a ``Ranking``: out-of-sample scores, and their calibration."""
