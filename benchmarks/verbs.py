"""Tables 2 to 5 of Tsang, Stevenson and Merlo (2002) on our data, as Markdown.

    python benchmarks/verbs.py DATA WORK

DATA has `verbs/`. The annotated corpora and the features are kept in the folder WORK: empty it to make them anew.
A cell is the accuracy of ten-fold cross-validation, with its standard error over the repeats.
"""

import argparse
from pathlib import Path

import numpy as np

import annoport
from annoport import verbs
from annoport.formats.verb_tables import read_classes, read_features
from annoport.metrics import expected_calibration_error

MOTION, CHANGE, CREATION = "manner_of_motion", "change_of_state", "creation_transformation"
# Each table's classes, and the English, Chinese and joint features that the paper found best for it.
TABLES = {
    "Three-way": ((MOTION, CHANGE, CREATION), "ANIM,TRANS zh.tag ANIM,PASS,zh.tag,zh.passive"),
    "Motion, change": ((MOTION, CHANGE), "en.paper zh.tag en.paper,zh.tag"),
    "Motion, creation": ((MOTION, CREATION), "VBN zh.tag PASS,zh.tag"),
    "Change, creation": ((CHANGE, CREATION), "ANIM zh.tag en.paper,zh.tag"),
}
SIDES = "English", "Chinese", "both"
# A setting's features, where they are not the paper's best, and its options.
SETTINGS = {
    "Tree, the paper's subsets": (None, {"learner": "tree"}),
    "Tree, chosen in the folds": ("en.paper zh.paper paper", {"learner": "tree", "select": True, "repeats": 5}),
    "Ridge, the paper's features": ("en.paper zh.paper paper", {}),
    "Ridge, all features": ("en zh all", {}),
}


def feature_table(data, work, labels, name):
    english, chinese, table = work / "en.conllu", work / "zh.conllu", work / name
    if not english.exists():
        annoport.annotate("en", data / "english.txt.xz", english)
    if not chinese.exists():
        annoport.annotate(annoport.train([data / "sinica-tags.conllu.xz"]), data / "chinese.txt.xz", chinese)
    if not table.exists():
        verbs.features(sorted(labels), english, table, others=[verbs.Language(chinese, data / "cedict.txt.xz")])
    return read_features(table)


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def papers_tables(table, labels):
    print_row("Learner and features", "Language", *TABLES)
    print_row(*["---"] * (2 + len(TABLES)))
    for setting, (features, options) in SETTINGS.items():
        tasks = []
        for classes, best in TABLES.values():
            own = {verb: label for verb, label in labels.items() if label in classes}
            sets = [names.split(",") for names in (features or best).split()]
            tasks += verbs.evaluate(table, own, feature_sets=sets, **options)
        for side, language in enumerate(SIDES):
            print_row(setting * (side == 0), language, *(cell(task, side) for task in tasks))
    print("\n`*`: differs from `both` at p < 0.05, by the Tukey-Kramer test.")


def cell(task, side):
    own, both = task.accuracies[side], task.accuracies[-1]
    differs = any((d.first, d.second) == (own.features, both.features) and d.p_value < 0.05 for d in task.differences)
    return f"{100 * own.accuracy:.1f} ± {100 * own.standard_error:.1f}{'*' * differs}"


def development(table, labels):
    """Train on 18 verbs of each class, as in a fold of the paper's task, and test on the rest."""
    random, verdicts = np.random.default_rng(0), []
    by_class = [[verb for verb in labels if labels[verb] == label] for label in (MOTION, CHANGE, CREATION)]
    for _ in range(100):
        known = {verb: labels[verb] for own in by_class for verb in random.choice(own, 18, replace=False)}
        verdicts += verbs.classify(table, known)
    right = [verdict.label == labels[verdict.verb] for verdict in verdicts]
    error = expected_calibration_error([verdict.confidence for verdict in verdicts], right)
    print(f"\nDevelopment verbs: accuracy {100 * np.mean(right):.1f}, calibration error {100 * error:.1f}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    data = arguments.data / "verbs"
    labels = read_classes(data / "classes.tsv")
    papers_tables(feature_table(data, arguments.work, labels, "features.tsv"), labels)
    labels = read_classes(Path(__file__).with_name("verbs_dev.tsv"))
    development(feature_table(data, arguments.work, labels, "dev.tsv"), labels)


if __name__ == "__main__":
    main()
