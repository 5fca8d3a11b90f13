"""Trial runs: an env or a network is built anew, and run as SB3 would, following every call.

A trial starts from what a finished analysis left, changes nothing of it, and runs only on demand.
"""
