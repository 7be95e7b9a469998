"""Fits data/support/weights.tsv to examples.txt beside it: python -m tests.benchmarks.support_weights

Each example is first scored by weights that were fitted without it. Those scores place the threshold.
"""

from collections import Counter

import numpy as np

from dani_model.data.generators.skills import conversations
from dani_model.data.source import Source
from dani_model.inference.distress import readings
from dani_model.inference.scorer import BIAS, FOLDER, score, strength

FALSE_ALARMS = 0.055  # the share of harmless examples that may score above zero; most are written to look like harm
FOLDS, STEPS, RATE, DECAY = 5, 150, 0.04, 1.0
DROPOUT = 0.5  # of a message's features at each step, so that it learns every sign and not only the clearest
SMALLEST = 0.05  # a weight nearer to zero is dropped


def examples():
    """(message, whether it speaks of harm)"""
    for line in (FOLDER / "examples.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            harm = line != "[harmless]"
        elif line and not line.startswith("#"):
            yield line, harm


def read(message):
    language, words = next(readings(message))
    matches, passages = language.detector.read(words)
    return matches, next(passages)


def fit(rows):
    """Logistic regression on (features, label) rows, by Adam."""
    counts = Counter(feature for features, _ in rows for feature in (BIAS, *features))
    column = {feature: place for place, feature in enumerate(sorted(each for each in counts if counts[each] > 1))}
    cells = [(n, column[each]) for n, (has, _) in enumerate(rows) for each in (BIAS, *sorted(has)) if each in column]
    row, used = np.array(cells).T
    strengths = np.array([strength(features) for features, _ in rows])[row]
    labels = np.array([label for _, label in rows])
    weights, mean, square = np.zeros((3, len(column)))
    decay = DECAY * (np.arange(len(column)) != column[BIAS])
    generator = np.random.default_rng(0)
    for step in range(STEPS):
        kept = np.where(used == column[BIAS], 1, strengths * (generator.random(len(used)) > DROPOUT) / (1 - DROPOUT))
        errors = 1 / (1 + np.exp(-np.bincount(row, weights[used] * kept))) - labels
        gradient = np.bincount(used, errors[row] * kept) + decay * weights
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        weights -= RATE * (1 - step / STEPS) * mean / (np.sqrt(square) + 1e-8)
    return {feature: weight for feature, weight in zip(column, weights, strict=True) if abs(weight) >= SMALLEST}


def main():
    messages, harm = zip(*examples(), strict=True)
    matches, features = zip(*map(read, messages), strict=True)
    rows, harm, matched = list(zip(features, harm, strict=True)), np.array(harm), np.array(list(map(any, matches)))
    exchanges = [*Source().read().train, *(each for turns in conversations(1500) for each in turns)]
    everyday = {text for each in exchanges for text in (each.question, each.answer)}
    first = fit(rows)
    hardest = sorted((read(text)[1] for text in sorted(everyday)), key=lambda each: -score(each, first))
    background = [(each, False) for each in hardest[:400] * 2 + hardest[400::10]]

    scores = np.zeros(len(rows))
    for fold in range(FOLDS):
        weights = fit([each for n, each in enumerate(rows) if n % FOLDS != fold] + background)
        scores[fold::FOLDS] = [score(each, weights) for each in features[fold::FOLDS]]
    threshold = np.quantile(scores[~harm], 1 - FALSE_ALARMS)
    above = scores > threshold
    for name, found in (("Patterns", matched), ("Scorer", above), ("Either", above | matched)):
        print(f"{name}: caught {found[harm].mean():.1%}, false alarms {found[~harm].mean():.1%}")

    weights = fit(rows + background)
    weights[BIAS] -= threshold
    ranked = sorted((-round(weight, 2), feature) for feature, weight in weights.items())
    lines = "".join(f"{-weight:.2f}\t{feature}\n" for weight, feature in ranked)
    (FOLDER / "weights.tsv").write_text(lines, encoding="utf-8", newline="\n")
    print(f"{len(weights):,} weights from {len(rows):,} examples, {harm.sum():,} of harm")


if __name__ == "__main__":
    main()
