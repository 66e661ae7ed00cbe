"""The rungs above OCR: when a page climbs, whom it asks, and what becomes of the answer."""
