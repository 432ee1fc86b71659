"""Helpers that know nothing about poker: argument checks, seeds, files and parallel work."""
