"""From an estimate to a decision: ranges, checked rows, audits, segments and later batches."""
