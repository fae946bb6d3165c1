"""The SQL of the pipelines schema.

Every change is one statement that is harmless to repeat. A worker may die, or freeze and wake, between any two.
"""
