"""Is it good enough, and what is the worst thing about it?"""
