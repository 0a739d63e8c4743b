"""Loads a model in the faster precision for this CPU: bf16 where it has instructions for that, and otherwise fp32."""

import torch
from transformers import AutoModelForCausalLM


def load_model(name):
    dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
    return AutoModelForCausalLM.from_pretrained(name, dtype=dtype)
