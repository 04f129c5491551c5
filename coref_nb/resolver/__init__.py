"""Raw text in, clusters and resolved text out.

texts -> LocatedCorpus -> MentionTable -> ResultColumns, a row per text -> Result, a view of one row
"""
