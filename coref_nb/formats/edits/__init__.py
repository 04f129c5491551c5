"""Bringing the sources stored in a Parquet corpus into line with its columns, which a user may have edited."""
