"""Vectorised simulation, for estimates past the exact budget and for checking exact odds."""
