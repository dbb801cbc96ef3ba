"""The study's figures, a file for each subject. ``style`` and ``panels`` serve all of them."""
