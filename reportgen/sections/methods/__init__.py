"""How was it computed, and from which files?"""
