"""The built-in annotator: tokens, sentences, tags, dependencies and named entities."""
