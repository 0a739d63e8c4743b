"""Prints Spearman's rho between the features in report.json and each panel's mean score, by pandas and SciPy."""
import json
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

here = Path(__file__).parent
traces = json.loads((here / "report.json").read_text())["traces"]
features = pd.DataFrame({f"{t['prompt_id']}@{t['temperature']}": t["features"] for t in traces}).T.astype(float)
# Two deflate implementations differ by a byte or so, which can reorder near-equal ratios.
features = features.drop(columns="gzip_ratio").round(9).astype(np.float32)

report = {}
for (panel, criterion), rows in pd.read_csv(here / "../fixtures/random-ratings.csv").groupby(["panel", "criterion"]):
    scores = rows.groupby("trace_id")["score"].mean()
    for name, values in features.items():
        pairs = pd.concat([values, scores], axis=1).dropna()
        rho = spearmanr(pairs[name], pairs["score"]).statistic if pairs.nunique().min() > 1 else None
        report.setdefault(panel, {}).setdefault(criterion, {})[name] = {"n": len(pairs), "rho": rho}
print(json.dumps(report, separators=(",", ":")))
