"""Charts of curves and histograms."""
