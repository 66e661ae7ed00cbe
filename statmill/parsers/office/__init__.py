"""Formats that store their own tables: Word, HTML, workbooks and CSV."""
