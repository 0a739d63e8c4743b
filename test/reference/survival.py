"""Survival by lifelines and Self-BLEU by NLTK, on seeded random cases. Prints survival.json."""
import json
import math
import random

from lifelines import KaplanMeierFitter
from nltk.translate.bleu_score import SmoothingFunction, sentence_bleu

random.seed(14)


def survival_case():
    failing = random.choice([0.2, 0.6, 0.9])
    prompts = [
        [{"lasted": random.randrange(25), "failed": random.random() < failing} for _ in range(random.randint(1, 3))]
        for _ in range(random.randint(3, 12))
    ]
    # A censored text that got through n positions was last seen at position n - 1. The weights are whole numbers,
    # since with fractions lifelines' rounding can skip the last failure.
    rows = [(s["lasted"] - (not s["failed"]), s["failed"], 6 // len(samples)) for samples in prompts for s in samples]
    times, failed, weights = zip(*(row for row in rows if row[0] >= 0))
    fit = KaplanMeierFitter().fit(times, failed, weights=weights)
    curve = list(fit.survival_function_at_times(range(max(times) + 1)))
    median = fit.median_survival_time_
    return {"prompts": prompts, "curve": curve, "half_life": median if math.isfinite(median) else None}


def bleu_case():
    tokens = random.choice([2, 4, 30])
    texts = [[random.randrange(tokens) for _ in range(random.randint(1, 24))] for _ in range(random.randint(2, 5))]
    smoothing = SmoothingFunction().method1
    scores = [
        sentence_bleu(texts[:i] + texts[i + 1 :], text, smoothing_function=smoothing, auto_reweigh=True)
        for i, text in enumerate(texts)
    ]
    return {"texts": texts, "scores": scores}


cases = {"survival": [survival_case() for _ in range(20)], "self_bleu": [bleu_case() for _ in range(30)]}
print(json.dumps(cases, separators=(",", ":")))
