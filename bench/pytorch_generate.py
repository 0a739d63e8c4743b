"""The peer of `thermoscope capture`: batched generate() in bf16, keeping each position's top K logits.

usage: pytorch_generate.py MODEL PROMPTS.jsonl LIMIT MAX_NEW_TOKENS   (prints the number of tokens written)
"""

import json
import sys

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

name, path, limit, max_new_tokens = sys.argv[1:]
with open(path, encoding="utf-8") as file:
    chats = [[{"role": "user", "content": json.loads(line)["text"]}] for line in file][: int(limit)]
tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left")
model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.bfloat16)
inputs = tokenizer.apply_chat_template(chats, add_generation_prompt=True, padding=True, return_tensors="pt", return_dict=True)

torch.manual_seed(0)
tokens = 0
for temperature, k in ((0.3, 100), (0.8, 100), (1.5, 200)):
    out = model.generate(
        **inputs,
        do_sample=True,
        temperature=temperature,
        top_k=0,
        top_p=1.0,
        max_new_tokens=int(max_new_tokens),
        output_logits=True,
        return_dict_in_generate=True,
    )
    heads = [logits.topk(k) for logits in out.logits]
    # A finished row goes on as padding. Its first end token is a position; the rest are not.
    ended = (out.sequences[:, inputs.input_ids.shape[1] :] == tokenizer.eos_token_id).cumsum(1)
    tokens += int((ended == 0).sum() + (ended[:, -1] > 0).sum())
print(tokens)
