"""Item data as a native gRPC client sees it."""

import grpc
import pytest
from google.protobuf.json_format import MessageToDict, ParseDict
from google.protobuf.struct_pb2 import Value

from afterturn.v1 import sessions_pb2 as pb
from afterturn.v1.sessions_pb2_grpc import SessionStoreStub


@pytest.fixture
async def calls(stack, sessions):
    """Append and list on a new session, through a channel with gRPC's default limits."""
    session = await stack.rest.session(sessions, "a")
    token = [("authorization", f"Bearer {stack.token}")]
    async with grpc.aio.insecure_channel(stack.address) as channel:
        stub = SessionStoreStub(channel)

        async def append(*items, **fields):
            request = pb.AppendSessionItemsRequest(parent=session, items=items, **fields)
            return (await stub.AppendSessionItems(request, metadata=token)).session_items

        async def page(**fields):
            return await stub.ListSessionItems(pb.ListSessionItemsRequest(parent=session, **fields), metadata=token)

        yield append, page


@pytest.mark.parametrize("data", [None, False, 0, "", [], {}, {"a": [1, 2.5, {"b": None}], "c": "\0"}])
async def test_a_value_comes_back_as_a_value(calls, data):
    append, page = calls
    await append(pb.SessionItem(data=ParseDict(data, Value())))
    (item,) = (await page()).session_items
    assert item.WhichOneof("payload") == "data" and MessageToDict(item.data) == data


async def test_text_is_returned_when_asked_for(calls):
    append, page = calls
    await append(pb.SessionItem(data=Value(number_value=7)), pb.SessionItem(data_json='{"z": 1.0}'))
    assert [item.data_json for item in (await page(item_format=pb.ITEM_FORMAT_JSON)).session_items] == [
        '{"z": 1.0}',
        "7",
    ]


@pytest.mark.parametrize("text", ["9007199254740993", "1e400", r'"\ud83d"', '{"a":' * 31 + "1" + "}" * 31])
async def test_text_is_returned_when_a_value_cannot_hold_it(calls, text):
    append, page = calls
    await append(pb.SessionItem(data_json=text))
    assert (await page()).session_items[0].data_json == text


async def test_the_deepest_value_can_be_parsed(calls):
    append, page = calls
    await append(pb.SessionItem(data_json='{"a":' * 30 + "1" + "}" * 30))
    assert (await page()).session_items[0].HasField("data")


@pytest.mark.parametrize(
    "item",
    [
        *(pb.SessionItem(data_json=text) for text in ("", " ", "{", "1 2", "NaN", '1},{"data":2', '"\n"', r'"\ud8"')),
        pb.SessionItem(data=Value()),
        pb.SessionItem(data=Value(number_value=float("inf"))),
    ],
)
async def test_what_is_not_json_is_refused(calls, item):
    append, page = calls
    with pytest.raises(grpc.aio.AioRpcError) as failure:
        await append(pb.SessionItem(data_json="1"), item)
    assert failure.value.code() == grpc.StatusCode.INVALID_ARGUMENT and "items[1].data" in failure.value.details()
    assert not (await page()).session_items


async def test_a_large_append_answers_with_ids_only(calls):
    append, _ = calls
    (asked,) = await append(pb.SessionItem(data_json="1"), item_format=pb.ITEM_FORMAT_IDS_ONLY)
    (large,) = await append(pb.SessionItem(data=Value(string_value="x" * (5 << 20))))
    assert [(bool(item.item_id), item.WhichOneof("payload")) for item in (asked, large)] == [(True, None)] * 2


async def test_a_page_of_values_stays_readable_although_they_outgrow_their_text(calls):
    append, page = calls
    numbers = pb.SessionItem(data_json=f"[{'1,' * 99_999}1]")
    assert not (await append(*[numbers] * 5))[0].HasField("data")
    first = await page()
    assert len(first.session_items) == 2 and first.next_page_token
