"""PyTorch's logits for the tiny test models: every 16th token's, after a fixed sequence.

usage: tiny_logits.py FOLDER > tiny-logits.json, where FOLDER has a subfolder for each of TINY_VARIANTS
"""

import json
import sys
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM

ids = [(37 * i + 11) % 320 for i in range(70)]
logits = {}
for folder in sorted(Path(sys.argv[1]).iterdir()):
    model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    with torch.no_grad():
        logits[folder.name] = [round(z, 5) for z in model(torch.tensor([ids])).logits[0, -1, ::16].tolist()]
json.dump({"ids": ids, "logits": logits}, sys.stdout)
