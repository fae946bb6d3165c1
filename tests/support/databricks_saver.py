"""The item in which Databricks' LangGraph saver stores a thread's messages."""

import base64

from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer


def channel(messages):
    kind, data = JsonPlusSerializer().dumps_typed(messages)
    value = {"type": kind, "data": base64.b64encode(data).decode()}
    return {"event_type": "channel_data", "channel": "messages", "value": value}
