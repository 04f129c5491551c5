"""Large corpora to Parquet shards, resumably.

The inputs (`inputs`) are cut into pieces (`pieces`), which threads or a Dask cluster (`cluster`) turn into Arrow tables
(`job`). One process reads and writes in order (`run`), or the workers write the very same shards (`worker_io`).
Each shard records where it ends, so a run's whole state is the shards in its folder (`folder`, `manifest`).
"""
