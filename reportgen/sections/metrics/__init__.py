"""How often is it right, in each sense?"""
