"""Benchmarks, each beside its peers: python -m tests.benchmarks [NAME ...]."""
