"""The recipe of `make bundle`: Python, the libraries and Gridworld Lab in one folder. It runs on Debian."""
