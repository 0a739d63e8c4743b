"""The peer of `thermoscope score`: one forward pass over each text, with nothing computed from its logits.

usage: pytorch_score.py MODEL TEXTS.json   (a list of lists of token ids; prints the passes' seconds)
"""

import json
import sys
import time

import torch
from pytorch_model import load_model

model = load_model(sys.argv[1])
with open(sys.argv[2], encoding="utf-8") as file:
    texts = json.load(file)
start = time.perf_counter()
with torch.inference_mode():
    for ids in texts:
        model(torch.tensor([ids]), use_cache=False)
print(time.perf_counter() - start)
