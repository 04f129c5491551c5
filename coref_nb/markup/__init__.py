"""Readers that find the prose in Markdown, HTML, subtitles and plain text. The pipeline sees nothing else."""
