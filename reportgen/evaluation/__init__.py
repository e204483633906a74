"""Turns `Predictions` into `Results`."""

from .assembly import assess

__all__ = ["assess"]
