"""Reads an invoice that is a whole document: printed, electronic, or corrected by a person. `reader` is the way in.

A printed invoice goes from `rows` (cells of text) to `entries` (amounts with their labels), `sums` (which amounts
each printed sum adds up), `totals` (which sum is the invoice's total) and `tax`. `printed` puts these together.
"""
