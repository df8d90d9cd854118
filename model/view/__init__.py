"""What is on show, as one value that can be saved."""
