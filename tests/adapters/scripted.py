"""Each framework's model, scripted: it calls `recall` for a question, repeats a tool's answer, and otherwise counts."""

import json
import uuid

from agents.testing import ScriptedModel, assistant_message, function_call
from google.adk.models import BaseLlm, LlmResponse
from google.genai import types
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel


def openai_model():
    def respond(call):
        last, new_id = call.input[-1], uuid.uuid4().hex
        if last.get("type") == "function_call_output":
            return [assistant_message(last["output"], item_id=new_id)]
        if last["content"].endswith("?"):
            return [function_call("recall", json.dumps({"query": last["content"]}), call_id=new_id)]
        return [assistant_message(f"Message {len(call.input)} noted.", item_id=new_id)]

    return ScriptedModel([{"responder": respond}] * 10)


class LangChainModel(BaseChatModel):
    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools):
        return self

    def _generate(self, messages, **options):
        last = messages[-1]
        if last.type == "tool":
            reply = AIMessage(last.content)
        elif last.content.endswith("?"):
            reply = AIMessage("", tool_calls=[{"name": "recall", "args": {"query": last.content}, "id": "call"}])
        else:
            reply = AIMessage(f"Message {len(messages)} noted.")
        return ChatResult(generations=[ChatGeneration(message=reply)])


class AdkModel(BaseLlm):
    model: str = "scripted"

    async def generate_content_async(self, llm_request, stream=False):
        last = llm_request.contents[-1].parts[0]
        if last.function_response:
            reply = types.Part(text=last.function_response.response["result"])
        elif last.text.endswith("?"):
            assert "recall" in [tool.name for tool in llm_request.config.tools[0].function_declarations]
            reply = types.Part.from_function_call(name="recall", args={"query": last.text})
        else:
            reply = types.Part(text=f"Message {len(llm_request.contents)} noted.")
        yield LlmResponse(content=types.Content(role="model", parts=[reply]))


def pydantic_model():
    async def respond(messages, info):
        last = messages[-1].parts[-1]
        if last.part_kind == "tool-return":
            reply = TextPart(last.content)
        elif last.content.endswith("?"):
            reply = ToolCallPart("recall", {"query": last.content})
        else:
            reply = TextPart(f"Message {len(messages)} noted.")
        return ModelResponse([reply])

    return FunctionModel(respond)
