"""What the two papers report on the English development set of CoNLL-2012 (OntoNotes)."""

# García Hernández 2017, Tables 4.3 to 4.11.
MENTIONS_BEFORE_CLUSTERING = {"dev": "94.1 / 40.7 / 56.8", "train": "94.7 / 41.7 / 57.9"}
MENTIONS_AFTER_CLUSTERING = {"No": "67.8 / 76.8 / 72.0", "Yes": "73.9 / 82.3 / 77.9"}
SIEVE_RECALL = {
    (): 93.47,
    (1,): 64.71,
    (2,): 32.57,
    (3,): 61.77,
    (4,): 33.95,
    (5,): 40.79,
    (1, 3): 84.72,
    (1, 3, 5): 85.15,
    (1, 3, 5, 4): 85.40,
    (1, 3, 5, 4, 2): 85.57,
}
INDUCTION = {"No": 55.03, "Yes": 62.28}
SPARSITY = {  # (threshold, dropout): (features, CoNLL F1)
    (0, 1): (4_463_179, 61.74),
    (5, 1): (458_624, 61.72),
    (5, 0.9): (431_552, 61.74),
    (5, 0.8): (403_013, 61.71),
    (5, 0.6): (333_138, 61.74),
    (5, 0.4): (244_719, 61.60),
}
WRONG_ARCS = {
    "PRP PRP": 19.11,
    "NN PRP": 15.99,
    "NN NN": 9.10,
    "NNS PRP": 6.42,
    "NNP NNP": 5.36,
    "NNP NN": 4.84,
    "NN NNP": 4.13,
    "NNP PRP": 4.13,
    "PRP NN": 3.77,
    "NNS NN": 3.33,
}
MISSED_ARCS = {
    "PRP PRP": 22.55,
    "NNP PRP": 11.92,
    "PRP NNP": 11.58,
    "PRP$ PRP": 9.86,
    "PRP PRP$": 8.88,
    "NNP PRP$": 4.31,
    "PRP$ NNP": 3.88,
    "NN PRP": 3.48,
    "NNP NNP": 3.00,
    "PRP NN": 2.87,
}
WRONG_PARENTS = {
    "PRP PRP PRP": 12.39,
    "Root NNP NNP": 9.58,
    "NNP Root NNP": 9.02,
    "Root NN NN": 6.63,
    "NN Root NN": 6.48,
    "PRP Root PRP": 5.78,
    "Root PRP PRP": 5.66,
    "NNP NNP NNP": 4.88,
    "NNS Root NNS": 3.02,
    "Root NNS NNS": 1.92,
}
LINKED_SINGLETONS = {"NN": 47.44, "NNS": 20.97, "NNP": 19.59, "PRP": 7.84}

# Martschat and Strube 2015. The columns of their error tables are those of `CATEGORIES`.
STRUCTURES = {"pair": 59.99, "ranking-closest": 62.96, "ranking-latent": 63.52, "antecedent-tree": 62.31}
LINKS = {
    "recall_errors": {
        "Max": (3579, 948, 2063, 2967, 1990, 2471, 591),
        "pair": (815, 657, 1074, 394, 373, 1005, 549),
        "ranking-closest": (879, 637, 1221, 348, 247, 806, 557),
        "ranking-latent": (857, 647, 1158, 370, 251, 822, 566),
        "antecedent-tree": (911, 686, 1258, 441, 247, 863, 572),
    },
    "precision_errors": {
        "pair": (885, 83, 1055, 836, 289, 864, 175),
        "ranking-closest": (587, 93, 494, 873, 324, 844, 121),
        "ranking-latent": (640, 92, 567, 862, 318, 835, 42),
        "antecedent-tree": (595, 57, 442, 836, 318, 757, 37),
    },
    "correct_links": {
        "pair": (2673, 79, 1098, 2479, 1546, 1408, 115),
        "ranking-closest": (2620, 96, 960, 2521, 1692, 1510, 97),
        "ranking-latent": (2664, 102, 1038, 2461, 1692, 1594, 43),
        "antecedent-tree": (2628, 82, 924, 2398, 1691, 1557, 36),
    },
}
