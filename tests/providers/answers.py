"""How each provider answers, in the shapes that its documentation, source or users' reports show.

Messages are shortened, and PROMPT stands where a provider may quote what it was sent.
"""

PROMPT = "I keep hens."
ANSWER = '{"facts": []}'
USAGE = {"prompt_tokens": 30, "completion_tokens": 5}


def completion(finish_reason="stop", usage=USAGE, **message):
    message = {"role": "assistant", "content": ANSWER, **message}
    return 200, {"choices": [{"index": 0, "finish_reason": finish_reason, "message": message}], "usage": usage}


def error(status, message, /, **fields):
    return status, {"error": {"message": message, **fields}}


def google(status, name, message):
    return status, [{"error": {"code": status, "message": message, "status": name}}]


def databricks(status, code, message):
    return status, {"error_code": code, "message": message}


PROVIDERS = {
    "openai": {
        "success": [completion(refusal=None)],
        "wrong_key": [error(401, "Incorrect API key provided: sk-a***z.", code="invalid_api_key")],
        "no_quota": [error(429, "You exceeded your current quota.", code="insufficient_quota")],
        "no_model": [error(404, "The model `m` does not exist.", code="model_not_found")],
        "overload": [error(429, "Rate limit reached on tokens per min.", code="rate_limit_exceeded")],
        "down": [error(500, "The server had an error.", type="server_error", code=None)],
        "moderation": [
            completion(content=None, refusal=f"I cannot help with {PROMPT}"),
            error(400, "Your prompt was flagged as potentially violating our usage policy.", code="invalid_prompt"),
        ],
        "overflow": [
            error(400, "This model's maximum context length is 8192 tokens.", code="context_length_exceeded"),
            completion("length", content='{"facts": ['),
        ],
        "no_schema": [error(400, "'json_schema' is not supported with this model.", param="response_format")],
    },
    "azure": {
        "success": [completion()],
        "wrong_key": [error(401, "Access denied due to invalid subscription key.", code="401")],
        "no_model": [error(404, "The API deployment for this resource does not exist.", code="DeploymentNotFound")],
        "overload": [error(429, "Requests have exceeded the token rate limit.", code="429")],
        "down": [error(503, "The service is temporarily unable to process your request.", code="InternalServerError")],
        "moderation": [
            error(400, "The response was filtered", code="content_filter", param="prompt", type=None, status=400),
            completion("content_filter", content=None),
        ],
        "overflow": [error(400, "Please reduce the length of the messages.", code="context_length_exceeded")],
        "no_schema": [error(400, "response_format value as json_schema is enabled only for later api versions")],
    },
    "openrouter": {
        "success": [completion(reasoning="Nothing lasts.")],
        "wrong_key": [error(401, "No auth credentials found", code=401)],
        "no_quota": [error(402, "Insufficient credits", code=402)],
        "no_model": [error(400, "m is not a valid model ID", code=400)],
        "overload": [error(429, "Rate limit exceeded", code=429), error(200, "Provider returned error", code=429)],
        "down": [
            error(502, "Provider returned error", code=502),
            error(200, "Provider returned error", code=502),
            (200, {"choices": [{"finish_reason": "error", "error": {"code": 502, "message": "Disconnected"}}]}),
        ],
        "moderation": [
            error(403, "Your input was flagged", code=403, metadata={"reasons": ["violence"], "flagged_input": PROMPT}),
            error(400, "Provider returned error", code=400, metadata={"raw": '{"error":{"code":"content_filter"}}'}),
        ],
        "overflow": [error(400, "This endpoint's maximum context length is 8192 tokens.", code=400)],
    },
    "gemini": {
        "success": [completion()],
        "wrong_key": [
            google(400, "INVALID_ARGUMENT", "Please pass a valid API key"),
            google(400, "INVALID_ARGUMENT", "API key not valid."),
        ],
        "overload": [google(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota.")],
        "down": [google(503, "UNAVAILABLE", "The model is overloaded.")],
        "moderation": [(200, {"choices": [{"index": 0, "finish_reason": "content_filter: PROHIBITED_CONTENT"}]})],
        "overflow": [google(400, "INVALID_ARGUMENT", "The input exceeds the maximum number of tokens allowed.")],
    },
    "anthropic": {
        "success": [completion()],
        "wrong_key": [error(401, "invalid x-api-key", type="authentication_error")],
        "no_quota": [error(400, "Your credit balance is too low.", type="invalid_request_error")],
        "overload": [error(529, "Overloaded", type="overloaded_error")],
        "down": [error(500, "Internal server error", type="api_error")],
        "moderation": [error(400, "Output blocked by content filtering policy", type="invalid_request_error")],
        "overflow": [error(400, "prompt is too long: 210000 tokens > 200000 maximum", type="invalid_request_error")],
    },
    "databricks": {
        "success": [completion(content=[{"type": "reasoning", "summary": []}, {"type": "text", "text": ANSWER}])],
        "wrong_key": [databricks(403, 403, "Invalid access token."), databricks(400, "PERMISSION_DENIED", "No.")],
        "no_model": [databricks(404, "ENDPOINT_NOT_FOUND", "The given endpoint does not exist.")],
        "overload": [databricks(429, "REQUEST_LIMIT_EXCEEDED", "Exceeded workspace output tokens per minute.")],
        "down": [databricks(503, "TEMPORARILY_UNAVAILABLE", "Try again later.")],
        "moderation": [databricks(400, "BAD_REQUEST", '{"finishReason":"input_guardrail_triggered"}')],
        "overflow": [databricks(400, "BAD_REQUEST", '{"message":"Input is too long for requested model."}')],
    },
    "vllm": {
        "success": [completion()],
        "wrong_key": [(401, {"error": "Unauthorized"})],
        "no_model": [(404, {"object": "error", "message": "The model `m` does not exist.", "code": 404})],
        "down": [(500, "Internal Server Error")],
        "overflow": [
            (400, {"object": "error", "message": "This model's maximum context length is 4096 tokens.", "code": 400})
        ],
    },
    "llama.cpp": {
        "success": [completion()],
        "wrong_key": [error(401, "Invalid API Key", code=401, type="authentication_error")],
        "down": [error(503, "Loading model", code=503, type="unavailable_error")],
        "overflow": [error(400, "try increasing it", code=400, type="exceed_context_size_error", n_ctx=4096)],
    },
    "ollama": {
        "success": [completion()],
        "no_model": [error(404, "model 'm' not found", type="api_error", code=None)],
        "overload": [error(503, "server busy, please try again", type="api_error", code=None)],
        "down": [error(500, "model runner has unexpectedly stopped", type="api_error", code=None)],
    },
}
