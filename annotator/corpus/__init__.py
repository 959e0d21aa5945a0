"""A corpus as a whole: finding links and spans, counting them, and ranking likely mistakes."""
