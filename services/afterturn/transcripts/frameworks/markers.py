"""Names the blocks of content that are neither text nor a tool's: images, files and refusals."""

from afterturn.transcripts.message import Item, Kind, Marker, Message

_NAME_CHARACTERS = 200
_MEDIA = (Marker.IMAGE, Marker.AUDIO, Marker.VIDEO)
_FILE_WORDS = ("file", "document", "binary", "inline", "upload")
_SILENT_WORDS = ("text", "thinking", "thought", "reasoning", "cache", "compaction", "step-start")
_MEDIA_TYPE_KEYS = ("media_type", "mediaType", "mime_type", "mimeType")
_NAME_KEYS = (
    "filename",
    "title",
    "name",
    "display_name",
    "url",
    "image_url",
    "file_url",
    "file_uri",
    "fileUri",
    "file_id",
)


def read_marker(speaker: Kind, block: Item) -> Message | None:
    """None for text, reasoning and hints to the provider."""
    # Gemini and Bedrock give a block no type: the key that is set says what it holds.
    label = str(block.get("type") or block.get("kind") or " ".join(key for key, value in block.items() if value))
    if label == "refusal":
        return Message(speaker, str(block.get("refusal") or ""), marker=Marker.REFUSAL)
    # Providers put the particulars in the block itself, or one level down.
    fields = {key: value for part in (*block.values(), block) if isinstance(part, dict) for key, value in part.items()}
    if marker := _file_kind(label.lower(), str(next(filter(None, map(fields.get, _MEDIA_TYPE_KEYS)), ""))):
        names = (name for name in map(fields.get, _NAME_KEYS) if isinstance(name, str) and not name.startswith("data:"))
        return Message(speaker, next(names, "")[:_NAME_CHARACTERS], marker=marker)
    if not label or any(word in label.lower() for word in _SILENT_WORDS):
        return None
    return Message(speaker, label[:_NAME_CHARACTERS], marker=Marker.OTHER)


def _file_kind(label: str, media_type: str) -> Marker | None:
    for marker in _MEDIA:
        if marker in label or media_type.startswith(marker):
            return marker
    return Marker.FILE if media_type or any(word in label for word in _FILE_WORDS) else None
