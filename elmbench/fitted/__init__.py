"""What `elmbench.fit` returns, and its file."""
