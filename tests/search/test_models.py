"""Local models: the default one, and tiny ones made here in a folder."""

import shutil
import uuid

import numpy as np
import onnx
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from afterturn.errors import SetupError
from afterturn.search.embedding import files
from afterturn.search.embedding.local import LocalEmbedder
from afterturn.search.embedding.settings import EmbeddingSettings
from tests.search.calls import embedded, paths, write
from tests.support.stack import running

ROLES = ("memory", "gateway")
EMBEDDER = "(int64[B, T] input_ids) => (float[B, T, D] out) { out = Gather(table, input_ids) }"
RERANKER = """(int64[B, T] input_ids) => (float[B, 1] out) {
    each = Gather(table, input_ids)
    out = ReduceMax <axes = [1], keepdims = 0> (each) }"""


def save_model(folder, graph, rows):
    """A model that looks each word up in `rows`, and gives zeros for any other."""
    tokenizer = Tokenizer(models.WordLevel({word: row for row, word in enumerate(["[UNK]", *rows])}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    table = np.pad(np.array(list(rows.values()), dtype=np.float32), ((1, 0), (0, 0)))
    model = onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["": 17]> tiny {graph}')
    model.graph.initializer.append(onnx.numpy_helper.from_array(table, "table"))
    (folder / "onnx").mkdir(parents=True, exist_ok=True)
    onnx.save(model, folder / "onnx/model.onnx")
    tokenizer.save(str(folder / "tokenizer.json"))
    return str(folder)


@pytest.fixture(scope="module")
def default():
    return LocalEmbedder()


def test_a_vector_does_not_depend_on_its_batch(default):
    texts = ["Keeps bees", "word " * 2000, "", "Plays the cello on Sundays", "Sells honey"]
    together = default.embed(texts)
    assert together == pytest.approx(np.concatenate([default.embed([text]) for text in texts]), abs=1e-5)
    assert np.linalg.norm(together, axis=1) == pytest.approx(1, abs=1e-5)


def test_fluency_is_low_for_scripts_that_the_model_cannot_read(default):
    assert default.fluency("Where does Zoë's sister live?") == 1
    for text in ("我很喜欢弹钢琴和品茶", "好きな食べ物はラーメンです", "저는 서울에서 삽니다", "Где живёт моя сестра?"):
        assert default.fluency(text) < 0.5, text


def test_a_cached_model_needs_no_network(default, monkeypatch):
    monkeypatch.setattr(files, "hf_hub_download", None)
    assert files.model_files(files.MINILM) == default.files


def test_a_hub_model_whose_weights_lie_in_a_second_file_loads_by_name(tmp_path, monkeypatch):
    hub, blobs, snapshot = tmp_path / "hub", tmp_path / "cache/blobs", tmp_path / "cache/snapshots/abc"

    def download(repository, filename, revision):
        """Lays the file out as the Hub's client does: a link to a blob."""
        for folder in (blobs, snapshot / "onnx"):
            folder.mkdir(parents=True, exist_ok=True)
        (snapshot / filename).symlink_to(shutil.copy(hub / filename, blobs / uuid.uuid4().hex))
        return snapshot / filename

    save_model(hub, EMBEDDER, {"a": [3, 0], "b": [0, 4]})
    apart = {"save_as_external_data": True, "location": "model.onnx_data", "size_threshold": 0}
    onnx.save(onnx.load(hub / "onnx/model.onnx"), hub / "onnx/model.onnx", **apart)
    monkeypatch.setattr(files, "hf_hub_download", download)
    embedder = LocalEmbedder("owner/large")
    assert embedder.embed(["a b"])[0] == pytest.approx([0.6, 0.8])
    digest = embedder.files.digest()
    (snapshot / "onnx/model.onnx_data").write_bytes(b"other weights")
    assert embedder.files.digest() != digest


def test_pooling(tmp_path):
    folder = save_model(tmp_path, EMBEDDER, {"a": [3, 0], "b": [0, 4]})
    assert LocalEmbedder(folder).embed(["a b"])[0] == pytest.approx([0.6, 0.8])
    assert LocalEmbedder(folder, pooling="cls").embed(["a b"])[0] == pytest.approx([1, 0])


def test_a_wrong_model_is_named_in_one_line(tmp_path):
    with pytest.raises(SetupError, match="is not a folder"):
        LocalEmbedder(str(tmp_path / "absent"))
    with pytest.raises(SetupError, match=r"has no tokenizer\.json"):
        LocalEmbedder(str(tmp_path))
    folder = save_model(tmp_path, EMBEDDER, {"a": [1]})
    (tmp_path / "onnx/model.onnx").write_text("not a model")
    with pytest.raises(SetupError, match="could not be loaded"):
        LocalEmbedder(folder)


def test_an_endpoint_needs_a_model_name():
    with pytest.raises(SetupError, match="AFTERTURN_EMBEDDING_MODEL"):
        EmbeddingSettings.load(embedding_base_url="http://127.0.0.1/v1")


async def test_a_reranker_is_refused_as_the_embedder_and_the_reverse(database_url, tmp_path):
    embedder = save_model(tmp_path / "embedder", EMBEDDER, {"a": [1, 0]})
    reranker = save_model(tmp_path / "reranker", RERANKER, {"a": [1]})
    for settings in ({"embedding_model": reranker}, {"embedding_model": embedder, "reranker_model": embedder}):
        with pytest.raises(SetupError, match=r"is not an? "):
            async with running(database_url, ROLES, **settings):
                pass


async def test_new_weights_in_the_same_folder_are_a_new_model(database_url, tmp_path):
    folder = save_model(tmp_path, EMBEDDER, {"bees": [1, 0], "cello": [0, 1], "hobby": [1, 0]})
    async with running(database_url, ROLES, embedding_model=folder) as server:
        store = await server.rest.memory_store()
        await write(server.rest, store, {"/a": "bees", "/b": "cello"})
        await embedded(server)
        assert await paths(server.rest, store, "hobby") == ["/a", "/b"]
        await server.db.execute("UPDATE memory.embedding_models SET use_time = 'epoch'")
    save_model(tmp_path, EMBEDDER, {"bees": [0, 1], "cello": [1, 0], "hobby": [1, 0]})
    async with running(database_url, ROLES, embedding_model=folder) as server:
        await embedded(server)
        assert await paths(server.rest, store, "hobby") == ["/b", "/a"]


async def test_the_reranker_reorders_candidates_beyond_the_page(database_url, tmp_path):
    embedder = save_model(tmp_path / "embedder", EMBEDDER, {"bees": [2, 0], "honey": [0, 1]})
    reranker = save_model(tmp_path / "reranker", RERANKER, {"honey": [11]})
    for settings, first in (({}, "/a"), ({"reranker_model": reranker}, "/b")):
        async with running(database_url, ROLES, embedding_model=embedder, **settings) as server:
            store = await server.rest.memory_store()
            await write(server.rest, store, {"/a": "bees", "/b": "bees honey"})
            await embedded(server)
            assert await paths(server.rest, store, "about bees", page_size=1) == [first]
