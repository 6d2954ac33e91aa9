"""A Whisper checkpoint gives the same model in each of the ways that it is saved."""

import io
import json
import os
import pickle
import sys
import types
import zipfile
from collections import OrderedDict
from unittest import mock

import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import load, save

from app.base.errors import WordcueError
from app.models import store
from app.models.install import install_model
from tests.support.commands import wordcue

STORAGES = {"float32": "FloatStorage", "float16": "HalfStorage", "bfloat16": "BFloat16Storage"}


def torch_save(tensors):
    """Return what torch.save writes. Matrices are stored transposed, after some other values."""
    torch, utilities = types.ModuleType("torch"), types.ModuleType("torch._utils")
    for module, name in [
        (utilities, "_rebuild_tensor_v2"),
        *((torch, n) for n in STORAGES.values()),
    ]:
        setattr(module, name, type(name, (), {"__module__": module.__name__}))
    content, index = io.BytesIO(), io.BytesIO()

    class Pickler(pickle.Pickler):
        def reducer_override(self, value):
            if not isinstance(value, np.ndarray):
                return NotImplemented
            stored = np.asfortranarray(value)
            storage = types.SimpleNamespace(values=np.pad(stored.ravel("F"), (3, 0)))
            strides = tuple(stride // value.itemsize for stride in stored.strides)
            return utilities._rebuild_tensor_v2, (storage, 3, value.shape, strides, False, {})

        def persistent_id(self, value):
            if not isinstance(value, types.SimpleNamespace):
                return None
            key, values = str(len(archive.filelist)), value.values
            archive.writestr(f"model/data/{key}", values.tobytes())
            return "storage", getattr(torch, STORAGES[values.dtype.name]), key, "cpu", len(values)

    modules = {"torch": torch, "torch._utils": utilities}
    with mock.patch.dict(sys.modules, modules), zipfile.ZipFile(content, "w") as archive:
        Pickler(index, protocol=2).dump(OrderedDict(tensors))
        archive.writestr("model/data.pkl", index.getvalue())
    return content.getvalue()


FORMATS = {"model.safetensors": save, "pytorch_model.bin": torch_save}


def sharded(tensors, file="model.safetensors"):
    stem, suffix = file.split(".")
    shards = [f"{stem}-{number:05}-of-00003.{suffix}" for number in (1, 2, 3)]
    places = {name: shards[number % 3] for number, name in enumerate(tensors)}
    files = {
        shard: FORMATS[file]({name: tensors[name] for name in tensors if places[name] == shard})
        for shard in shards
    }
    return files | {f"{file}.index.json": json.dumps({"weight_map": places}).encode()}


@pytest.fixture(scope="module")
def tensors(small_checkpoint):
    """Values that each of the weight types holds exactly."""
    stored = load(small_checkpoint["model.safetensors"])
    return {name: (np.round(values * 128) + 0) / 128 for name, values in stored.items()}


@pytest.fixture
def write(tmp_path, small_checkpoint):
    def write(files, name="José 日本"):
        (tmp_path / name).mkdir()
        for file, content in (small_checkpoint | {"model.safetensors": None} | files).items():
            if content is not None:
                (tmp_path / name / file).write_bytes(content)
        return tmp_path / name

    return write


def imported(source):
    return install_model(str(source), with_timing=False).path.read_bytes()


@pytest.fixture
def plain(write, tensors):
    return imported(write({"model.safetensors": save(tensors)}, "plain"))


@pytest.mark.parametrize("file", FORMATS)
@pytest.mark.parametrize("dtype", [np.float32, np.float16, ml_dtypes.bfloat16])
def test_each_format_and_weight_type(write, tensors, plain, file, dtype):
    converted = {name: values.astype(dtype) for name, values in tensors.items()}
    assert imported(write({file: FORMATS[file](converted)})) == plain


@pytest.mark.parametrize("file", FORMATS)
def test_shards_in_a_folder_or_a_repository(write, tensors, plain, hub, file):
    folder = write(sharded(tensors, file))
    assert imported(folder) == plain
    hub.publish("clinic/tuned", {path.name: path.read_bytes() for path in folder.iterdir()})
    assert imported("clinic/tuned") == plain


def test_shards_left_from_an_earlier_save_are_ignored(write, tensors, plain):
    stale = {"model-00004-of-00004.safetensors": save({n: -v for n, v in tensors.items()})}
    assert imported(write(sharded(tensors) | stale)) == plain


def test_tied_embeddings_may_be_stored_under_their_other_name(write, tensors, plain):
    renamed = {n.replace("model.decoder.embed_tokens", "proj_out"): v for n, v in tensors.items()}
    assert imported(write({"model.safetensors": save(renamed)})) == plain


def test_the_older_tokenizer_files(write, tensors, plain, small_checkpoint):
    vocabulary = json.loads(small_checkpoint["tokenizer.json"])["model"]["vocab"]
    added = {piece: vocabulary.pop(piece) for piece in list(vocabulary) if piece.startswith("<|")}
    files = {"model.safetensors": save(tensors), "tokenizer.json": None}
    files["vocab.json"], files["added_tokens.json"] = (
        json.dumps(part).encode() for part in (vocabulary, added)
    )
    assert imported(write(files | {"merges.txt": b"#version: 0.2\r\na b\r\n"})) == plain


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"model-00002-of-00003.safetensors": None}, "lacks model-00002-of-00003.safetensors"),
        ({"model-00002-of-00003.safetensors": b"version https://git-lfs"}, "00002.* is damaged"),
        ({"model.safetensors.index.json": b"{}"}, "index.json is damaged"),
        ({"tokenizer.json": None}, "copy tokenizer.json"),
        ({"config.json": b"{"}, "config.json is not valid JSON"),
        ({"config.json": None}, "not a Whisper checkpoint"),
    ],
)
def test_a_broken_checkpoint_is_refused_with_the_cause(write, tensors, change, cause):
    with pytest.raises(WordcueError, match=cause):
        imported(write(sharded(tensors) | change))
    assert store.folder_size(store.models_dir()) == 0


def test_a_pickle_that_holds_anything_but_tensors_is_refused(write):
    with pytest.raises(WordcueError, match="getcwd, which is not a tensor"):
        imported(write({"pytorch_model.bin": torch_save({"weight": os.getcwd})}))


def test_the_command_adds_a_folder_with_no_network(write, tensors, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    halved = {name: values.astype(ml_dtypes.bfloat16) for name, values in tensors.items()}
    added = wordcue("models", "add", write(sharded(halved)))
    assert (added.returncode, added.stdout) == (0, "josé-日本\n")
