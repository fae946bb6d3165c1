"""Serves the console: its files under /console/static/, and its one page at every other address below /console/."""

from pathlib import Path

from afterturn.server.asgi import App, Receive, Scope, Send, respond, respond_error

_FOLDER = Path(__file__).with_name("static")
_PREFIX = "/console/static/"
_CONTENT_TYPES = {
    ".css": b"text/css; charset=utf-8",
    ".html": b"text/html; charset=utf-8",
    ".js": b"text/javascript; charset=utf-8",
    ".svg": b"image/svg+xml",
}
# With Trusted Types required and no policy allowed, the browser refuses to parse any string as HTML.
_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    b"form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = (
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-cache"),
)


def console_app() -> App:
    # Read once, so that no request's path ever reaches the file system.
    files = {
        _PREFIX + file.relative_to(_FOLDER).as_posix(): (file.read_bytes(), _CONTENT_TYPES[file.suffix])
        for file in _FOLDER.rglob("*")
        if file.suffix in _CONTENT_TYPES
    }

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"]
        if scope["method"] not in ("GET", "HEAD"):
            await respond_error(send, 405, "METHOD_NOT_ALLOWED", "Use GET for the console.", [(b"allow", b"GET, HEAD")])
        elif not path.startswith("/console/"):
            await respond(send, 302, b"", b"text/plain", [(b"location", b"/console/")])
        elif file := files.get(path if path.startswith(_PREFIX) else _PREFIX + "index.html"):
            await respond(send, 200, *file, _HEADERS)
        else:
            await respond_error(send, 404, "ENDPOINT_NOT_FOUND", "The console has no such file.")

    return app
