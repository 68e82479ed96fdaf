"""From tallies to what people read: figures, intervals, sentences, tables and charts."""
