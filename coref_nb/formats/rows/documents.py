"""A file that is one document: its text, the markup that its name implies, and who sent it if it is mail."""

import email
import email.policy

from coref_nb.corpus.conversation import Conversation
from coref_nb.decoding import checked_encoding, decoded
from coref_nb.errors import InputError
from coref_nb.formats.common.kinds import MARKUP_EXTENSIONS, extension_of


def document_of(content: bytes, file: str) -> str:
    if (extension := extension_of(file)) == "eml":
        return _mail(content)
    markup = MARKUP_EXTENSIONS.get(extension)
    return Conversation.with_turns(decoded(content), [], markup) if markup else decoded(content)


def _mail(content: bytes) -> Conversation:
    message = email.message_from_bytes(content.lstrip(), policy=email.policy.default)
    if (body := message.get_body(("plain", "html"))) is None:
        raise InputError("this message has no text or HTML body; leave the file out")
    data, charset = body.get_payload(decode=True), body.get_content_charset("ascii")
    encoding = None if charset.endswith("ascii") else checked_encoding(charset)  # Mailers often mislabel UTF-8.
    text = decoded(data if isinstance(data, bytes) else b"", encoding=encoding or "utf-8")
    senders = [each.display_name or each.addr_spec for each in getattr(message["from"], "addresses", ())]
    turns = [(0, len(text), sender.encode(errors="surrogateescape").decode(errors="replace")) for sender in senders[:1]]
    return Conversation.with_turns(text, turns, "html" if body.get_content_subtype() == "html" else "text")
