"""Charts: what to draw (spec, layout) apart from how (canvas, drawing)."""
