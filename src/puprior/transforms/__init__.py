"""From rows to out-of-sample scores for labeled against unlabeled."""
