"""SmolVLM's weights as the two GGUF files that llama.cpp serves."""

import json

import gguf
import numpy as np
from safetensors.torch import load_file


def convert(source, model, projector):
    config = json.loads((source / "config.json").read_text())
    tensors = {k: v.float().numpy() for k, v in load_file(source / "model.safetensors").items()}
    seeing = {k: v for k, v in tensors.items() if "vision_model" in k or "connector" in k}
    writing = {k.replace("text_model.", ""): v for k, v in tensors.items() if k not in seeing}
    _write_projector(projector, config, seeing)
    _write_model(model, source, config["text_config"], writing)


def _write_model(path, source, text, tensors):
    writer = gguf.GGUFWriter(path, "llama")
    heads = {"q_proj": text["num_attention_heads"], "k_proj": text["num_key_value_heads"]}
    writer.add_block_count(text["num_hidden_layers"])
    writer.add_context_length(text["max_position_embeddings"])
    writer.add_embedding_length(text["hidden_size"])
    writer.add_feed_forward_length(text["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(text["rope_theta"])
    writer.add_layer_norm_rms_eps(text["rms_norm_eps"])
    _add_vocabulary(writer, source, text["vocab_size"])
    for name, tensor in tensors.items():
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring rows, and transformers a head's two halves.
            halves = tensor.reshape(count, 2, -1, tensor.shape[1])
            tensors[name] = halves.swapaxes(1, 2).reshape(tensor.shape)
    _finish(writer, gguf.MODEL_ARCH.LLAMA, text["num_hidden_layers"], tensors)


def _add_vocabulary(writer, source, size):
    tokenizer = json.loads((source / "tokenizer.json").read_text())
    added = {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    tokens = {number: token for token, number in tokenizer["model"]["vocab"].items()} | added
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([tokens[number] for number in range(size)])
    writer.add_token_types([kinds.CONTROL if n in added else kinds.NORMAL for n in range(size)])
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer, quiet=True)


def _write_projector(path, config, tensors):
    vision, writer = config["vision_config"], gguf.GGUFWriter(path, "clip")
    width = vision["hidden_size"]
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type("idefics3")
    writer.add_vision_projection_dim(config["text_config"]["hidden_size"])
    writer.add_vision_image_size(vision["image_size"])
    # One tile for a picture, in place of sixteen, keeps the test short.
    writer.add_vision_preproc_image_size(vision["image_size"])
    writer.add_vision_patch_size(vision["patch_size"])
    writer.add_vision_embedding_length(width)
    writer.add_vision_feed_forward_length(vision["intermediate_size"])
    writer.add_vision_block_count(vision["num_hidden_layers"])
    writer.add_vision_head_count(vision["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(vision["layer_norm_eps"])
    writer.add_vision_image_mean([0.5] * 3)
    writer.add_vision_image_std([0.5] * 3)
    writer.add_vision_projector_scale_factor(config["scale_factor"])
    writer.add_vision_use_gelu(True)
    _finish(writer, gguf.MODEL_ARCH.MMPROJ, vision["num_hidden_layers"], tensors)


def _finish(writer, architecture, blocks, tensors):
    names = gguf.get_tensor_name_map(architecture, blocks)
    for name, tensor in tensors.items():
        is_matrix = tensor.ndim == 2 and "embeddings" not in name
        writer.add_tensor(
            names.get_name(name, try_suffixes=(".weight", ".bias")),
            tensor.astype(np.float16 if is_matrix else np.float32),
        )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
