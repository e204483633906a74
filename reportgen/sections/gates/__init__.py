"""Which of the review's conditions pass?"""
