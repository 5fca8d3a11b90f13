"""Porting a whole project from old gym, SB3 1.x or SB2 to Gymnasium and the newest SB3."""
