"""What people are asked to look at, and what becomes of their answers. No HTTP belongs here."""
