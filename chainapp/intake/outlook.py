"""An Outlook .msg file as an ordinary e-mail."""

import io
from dataclasses import replace
from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.message import MIMEMessage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.utils import format_datetime

import oxmsg.message
from olefile import OleFileIO
from oxmsg.attachment import Attachment
from oxmsg.storage import Storage

from chainapp.intake.limits import MAIL_PARTS, check_count
from chainapp.intake.office import refusing_damage

# Names and a property's number from [MS-OXMSG] and [MS-OXPROPS].
_PROPERTIES = "__properties_version1.0"
_EMBEDDED_MESSAGE = "__substg1.0_3701000D"
_COMPRESSED_RTF = 0x1009


def message_of(data: bytes) -> Message:
    with refusing_damage("an Outlook"), OleFileIO(io.BytesIO(data)) as file:
        return _message(Storage.from_ole(file))


def _message(storage: Storage) -> Message:
    original, message = oxmsg.message.Message(storage), MIMEMultipart()
    headers = {name.lower(): value for name, value in original.message_headers.items()}
    message["Subject"] = original.subject
    # Only the headers that it travelled with have the sender's offset.
    message["Date"] = headers.get("date") or (format_datetime(original.sent_date) if original.sent_date else "")
    if original.body and original.body.strip():
        message.attach(MIMEText(original.body, "plain", "utf-8"))
    elif original.html_body:
        message.attach(MIMEText(original.html_body, "html", "utf-8"))
    elif rich_text := original.properties.binary_prop_value(_COMPRESSED_RTF):
        message.attach(_file("body.rtf", rich_text))
    attachments = list(storage.iter_attachment_storages())
    check_count(len(attachments), MAIL_PARTS, "parts")
    for attachment in attachments:
        message.attach(_attachment(attachment))
    return message


def _attachment(storage: Storage) -> Message:
    for inner in storage.storages:
        if inner.name == _EMBEDDED_MESSAGE and any(stream.name == _PROPERTIES for stream in inner.streams):
            # Its properties have a header that is 8 bytes shorter than the one that oxmsg expects.
            streams = (replace(one, bytes_=bytes(8 * (one.name == _PROPERTIES)) + one.bytes_) for one in inner.streams)
            return MIMEMessage(_message(replace(inner, streams=tuple(streams))))
    attachment = Attachment(storage)
    file = _file(attachment.file_name or "with no name", attachment.file_bytes or b"")
    if str(attachment.mime_type).startswith("image/"):
        file.set_type(str(attachment.mime_type))
    return file


def _file(name: str, data: bytes) -> Message:
    file = MIMEApplication(data)
    file.add_header("Content-Disposition", "attachment", filename=name)
    return file
