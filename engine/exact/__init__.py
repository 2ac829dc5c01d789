"""Exact distributions, as polynomials with integer weights. See docs/architecture.md."""
