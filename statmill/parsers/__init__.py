"""Files to pages. This is the only package that imports a parsing library.

A back end imports its library when it reads, never when it is listed, so that commands start fast.
"""
