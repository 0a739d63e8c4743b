"""The peer of `thermoscope capture`: generate() on one batch of every trace, keeping each position's top 200 logits.

usage: pytorch_generate.py MODEL PROMPTS.jsonl LIMIT MAX_NEW_TOKENS   (prints the number of tokens written)
"""

import json
import sys

import torch
from pytorch_model import load_model
from transformers import AutoTokenizer

TEMPERATURES = (0.3, 0.8, 1.5)

name, path, limit, max_new_tokens = sys.argv[1:]
with open(path, encoding="utf-8") as file:
    chats = [[{"role": "user", "content": json.loads(line)["text"]}] for line in file][: int(limit)]
tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left")
inputs = tokenizer.apply_chat_template(
    chats * len(TEMPERATURES), add_generation_prompt=True, padding=True, return_tensors="pt", return_dict=True
)
temperatures = torch.tensor(TEMPERATURES).repeat_interleave(len(chats))[:, None]
heads = []


def record_and_temper(_, logits):
    heads.append(logits.topk(200))
    return logits / temperatures


torch.manual_seed(0)
sequences = load_model(name).generate(
    **inputs, do_sample=True, top_k=0, max_new_tokens=int(max_new_tokens), logits_processor=[record_and_temper]
)
# A finished row goes on as padding. Its first end token is a position; the rest are not.
ended = (sequences[:, inputs.input_ids.shape[1] :] == tokenizer.eos_token_id).cumsum(1)
print(int((ended == 0).sum() + (ended[:, -1] > 0).sum()))
