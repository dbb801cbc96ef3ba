"""What checks by people add: draws, audited shares, expected finds, segments and reasons."""
