"""What scripts/tune is made of. docs/tuning.md says how to use it."""
