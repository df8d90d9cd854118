"""The tabs under the canvas: one activity each."""
