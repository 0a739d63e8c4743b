"""PyTorch's logits for a real checkpoint along one passage, in 32-bit floats.

usage: real_logits.py MODEL [RAW] > logprobs.json
The JSON holds the five most likely tokens at each position. RAW gets every logit, for `compare-logits.ts`.
"""

import json
import sys

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

TEXT = (
    "The lighthouse keeper had not spoken to anyone for eleven days when the boat appeared. It came from the north, "
    "which was odd, because there was nothing to the north but ice. She put down her cup, wrote the time in the log, "
    "and went down the ninety-four steps to the landing.\n\n"
    "\"You're late,\" she said.\n\n"
    "The man in the boat looked at his watch, shook it, and held it to his ear. \"Only by a year,\" he answered, "
    "and threw her the rope."
)


def widen(layer, _inputs):
    layer.float()


def narrow(layer, _inputs, _outputs):
    layer.to(stored_type)


torch.set_grad_enabled(False)
model = AutoModelForCausalLM.from_pretrained(sys.argv[1], dtype="auto")
stored_type = model.dtype
# Each layer is widened only while it runs, so a large model takes half the memory.
for part in [*model.base_model.children(), model.lm_head]:
    if not isinstance(part, torch.nn.ModuleList):
        part.float()
        continue
    for layer in part:
        layer.register_forward_pre_hook(widen)
        layer.register_forward_hook(narrow)

ids = AutoTokenizer.from_pretrained(sys.argv[1]).encode(TEXT)
logits = model(torch.tensor([ids]), use_cache=False).logits[0]
if len(sys.argv) > 2:
    logits.numpy().tofile(sys.argv[2])
top = logits.double().log_softmax(-1).topk(5)
after = [{"ids": i.tolist(), "logprobs": [round(p, 5) for p in v.tolist()]} for i, v in zip(top.indices, top.values)]
json.dump({"text": TEXT, "ids": ids, "after": after}, sys.stdout, separators=(",", ":"))
