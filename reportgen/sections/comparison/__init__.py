"""Is one model surely better, on the same rows?"""
