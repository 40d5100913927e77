"""What all our estimators share."""
