"""Has transformers make a tiny checkpoint of each family, and gives PyTorch's logits for it.

usage: tiny_families.py ../fixtures/families > tiny-families.json
"""

import json
import sys
from pathlib import Path

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

TEMPLATE = "{% for m in messages %}<|user|>{{ m['content'] }}<|end|>{% endfor %}<|model|>"
TEXT = "The café by the ferry shut at six, and the old man who sold the tickets went home."
# The vocabularies are padded past the tokenizers' own, as Qwen's is.
LLAMA = dict(vocab_size=320, hidden_size=32, intermediate_size=64, num_hidden_layers=2, num_attention_heads=2,
             num_key_value_heads=1, max_position_embeddings=512, pad_token_id=None)
FAMILIES = {
    "llama": LLAMA | dict(attention_bias=True, mlp_bias=True),
    "mistral": LLAMA | dict(num_attention_heads=4, num_key_value_heads=2, head_dim=16, sliding_window=512, rope_theta=1e6),
    "qwen2": LLAMA | dict(tie_word_embeddings=True, rope_theta=1e6),
    "qwen3": LLAMA | dict(head_dim=32, tie_word_embeddings=True, rope_theta=1e6),
    "smollm3": LLAMA | dict(num_hidden_layers=4),
    "gpt2": dict(vocab_size=321, n_embd=32, n_layer=2, n_head=2, n_positions=192),
}


def make_tokenizer(family):
    if family == "mistral":
        pieces = [f"<0x{byte:02X}>" for byte in range(256)] + ["▁", "t", "h", "e", "▁t", "he", "▁the"]
        merges = [("▁", "t"), ("h", "e"), ("▁t", "he")]
        tokenizer = Tokenizer(models.BPE({piece: i for i, piece in enumerate(pieces)}, merges, byte_fallback=True))
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first", split=False)
        tokenizer.decoder = decoders.Sequence([decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()])
    else:
        pieces = sorted(pre_tokenizers.ByteLevel.alphabet())
        tokenizer = Tokenizer(models.BPE({piece: i for i, piece in enumerate(pieces)}, []))
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(["<|end|>", "<|user|>", "<|model|>"])
    template = None if family == "gpt2" else TEMPLATE
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token="<|end|>", chat_template=template)


def randomize(model):
    """transformers starts biases at 0 and gains at 1, which would hide a mistake in either."""
    for name, values in model.named_parameters():
        if values.dim() == 2:
            values.normal_(0, 0.3 if any(table in name for table in ["embed", "wte", "wpe", "lm_head"]) else 0.15)
        elif name.endswith("bias"):
            values.normal_(0, 0.3)
        else:
            values.uniform_(0.5, 1.5)


torch.set_grad_enabled(False)
references = {}
for family, settings in FAMILIES.items():
    torch.manual_seed(0)
    folder = Path(sys.argv[1]) / family
    tokenizer = make_tokenizer(family)
    tokenizer.save_pretrained(folder)
    config = AutoConfig.for_model(family, **settings, bos_token_id=None, eos_token_id=tokenizer.eos_token_id)
    model = AutoModelForCausalLM.from_config(config)
    randomize(model)
    model.to(torch.bfloat16).save_pretrained(folder, max_shard_size="60KB" if family == "mistral" else "1GB")

    chat = tokenizer.chat_template and tokenizer.apply_chat_template([{"role": "user", "content": TEXT}], tokenize=False)
    ids = tokenizer.encode(chat or TEXT)
    logits = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)(torch.tensor([ids])).logits[0]
    # Every 16th token's logit, after so many tokens.
    after = {length: [round(z, 5) for z in logits[length - 1, ::16].tolist()] for length in [2, 41, 66, len(ids)]}
    references[family] = {"text": TEXT, "ids": ids, "parameters": model.num_parameters(), "after": after}
json.dump(references, sys.stdout)
