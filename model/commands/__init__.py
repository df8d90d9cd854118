"""The commands of the command line: each declares its options, and turns them into a report."""
