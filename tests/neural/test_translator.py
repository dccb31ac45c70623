import importlib.util
import json
import sys

import pytest

import annoport
from annoport.runtime import Runtime
from annoport.segmentation import split_text
from annoport.translation.engines import open_engine, translate_segments

needs_extra = pytest.mark.skipif(not importlib.util.find_spec("transformers"), reason="needs the neural extra")


def translated(lines, model, language=None):
    replies = translate_segments(
        split_text(annoport.Text(lines)), open_engine(f"hf:{model}", language), None, Runtime(1)
    )
    return [reply.text for reply in replies]


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "annoport.neural.translator", raising=False)
    with pytest.raises(annoport.AnnoportError, match=r"annoport\[neural\]"):
        translated(["Hallo."], "any")


@needs_extra
def test_a_real_model_translates_each_sentence():
    found = translated(["Das Haus ist groß. Das Wasser ist kalt.", "", "Danke."], "google/flan-t5-small", "German")
    assert "house" in found[0] and "water" in found[0] and found[1] == "" and "Thank" in found[2]
    with pytest.raises(annoport.InputError, match="--language German"):
        translated(["Danke."], "google/flan-t5-small")


@needs_extra
def test_a_model_of_many_languages_is_steered_into_english(tmp_path):
    from transformers import M2M100Config, M2M100ForConditionalGeneration, NllbTokenizer

    from annoport.neural.translator import NeuralTranslator

    tokenizer = NllbTokenizer()
    sizes = {
        f"{side}_{name}": 1 for side in ("encoder", "decoder") for name in ("layers", "ffn_dim", "attention_heads")
    }
    M2M100ForConditionalGeneration(M2M100Config(vocab_size=len(tokenizer), d_model=4, **sizes)).save_pretrained(
        tmp_path
    )
    tokenizer.save_pretrained(tmp_path)
    translator = NeuralTranslator.load(str(tmp_path), "wol_Latn")
    assert translator.options == {"forced_bos_token_id": tokenizer.convert_tokens_to_ids("eng_Latn")}
    assert tokenizer.convert_tokens_to_ids("wol_Latn") in translator.tokenizer("a")["input_ids"]
    assert len(translator.translate(["a", "a " * 600], 1)) == 2
    with pytest.raises(annoport.InputError, match="English is eng_Latn"):
        NeuralTranslator.load(str(tmp_path), "Wolof")


@needs_extra
def test_code_that_comes_with_a_model_is_not_run(tmp_path):
    classes = {"AutoConfig": "own.Config", "AutoModelForSeq2SeqLM": "own.Model"}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(annoport.InputError, match="needs no code of its own"):
        translated(["Hallo."], tmp_path)
    assert not (tmp_path / "ran").exists()
