"""Which classes suffer?"""
