"""A frozen pretrained encoder, and the network that scores choices with it.

Only this package imports the extras, and only once a model that has an encoder is trained or run.
"""
