"""Writes contexts.json: what transformers shows SmolLM3 and GPT-2. It needs transformers and jinja2, and no weights."""
import json
from datetime import datetime
from pathlib import Path

from transformers import AutoTokenizer

PROMPT = " List 1234 uses for a brick.\n\nIt'S café ☕ <code>x</code>\n"
CASES = {
    "HuggingFaceTB/SmolLM3-3B": [{}, {"system_prompt": "You are a poet. "}, {"system_prompt": "/think"}, {"raw_prompt": True}],
    "openai-community/gpt2": [{}, {"raw_prompt": True}],
}


def show(tokenizer, framing):
    if framing.get("raw_prompt") or not tokenizer.chat_template:
        return {"framing": framing, "text": PROMPT, "ids": tokenizer(PROMPT)["input_ids"]}
    system = [{"role": "system", "content": framing["system_prompt"]}] if framing else []
    turns = [*system, {"role": "user", "content": PROMPT}]
    options = {"add_generation_prompt": True, "enable_thinking": False, "strftime_now": datetime(2024, 7, 26).strftime}
    text = tokenizer.apply_chat_template(turns, tokenize=False, **options)
    return {"framing": framing, "text": text, "ids": tokenizer.apply_chat_template(turns, return_dict=True, **options)["input_ids"]}


tokenizers = {name: AutoTokenizer.from_pretrained(name) for name in CASES}
models = {name: [show(tokenizers[name], framing) for framing in framings] for name, framings in CASES.items()}
Path(__file__).with_name("contexts.json").write_text(json.dumps({"prompt": PROMPT, "models": models}) + "\n")
