"""What every layer needs: errors, number formats, progress, files on disk, and compiled kernels."""
