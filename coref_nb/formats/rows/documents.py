"""A file that is one document: its text, the markup that its name implies, and who sent it if it is mail."""

import email.policy
import re

from coref_nb.corpus.conversation import Conversation
from coref_nb.decoding import checked_encoding, decoded
from coref_nb.errors import InputError
from coref_nb.formats.common.kinds import MARKUP_EXTENSIONS, extension_of

_EARLIER_MAIL = re.compile(r"^(>|.*wrote:\s*$|-+ ?(Original|Forwarded) [Mm]essage|From: )|<blockquote", re.MULTILINE)


def document_of(content: bytes, file: str) -> str:
    if extension_of(file) != "eml":
        return Conversation.with_turns(decoded(content), [], MARKUP_EXTENSIONS.get(extension_of(file), "text"))
    content = re.sub(rb"(?im)^(content-transfer-encoding: *\S+)[ \t]+", rb"\1", content)  # Else it is not decoded.
    message = email.message_from_bytes(content.lstrip(), policy=email.policy.default)
    if (body := message.get_body(("plain", "html"))) is None:
        raise InputError("this message has no text or HTML body; leave the file out")
    charset = body.get_content_charset("utf-8").replace("us-ascii", "utf-8")  # Mailers often mislabel UTF-8.
    text = decoded(body.get_payload(decode=True), encoding=checked_encoding(charset) or "utf-8")  # type: ignore[arg-type]
    senders = [each.display_name or each.addr_spec for each in getattr(message["from"], "addresses", ())]
    turns = [(0, len(text), name.encode(errors="surrogateescape").decode(errors="replace")) for name in senders[:1]]
    mail = Conversation.with_turns(text, turns, "html" if body.get_content_subtype() == "html" else "text")
    if _EARLIER_MAIL.search(text):  # Given speakers would overrule the search for who wrote what.
        mail.utterances = ()
    return mail
