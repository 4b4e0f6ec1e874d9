"""A mail server on loopback. It writes the latest message's plain text, and the types of its parts, to mail.txt."""

import email
import email.policy
import pathlib
import socketserver


class Session(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line == b"DATA\r\n":
                self.wfile.write(b"354 go on\r\n")
                save(b"".join(iter(self.rfile.readline, b".\r\n")))
            self.wfile.write(b"221 bye\r\n" if line == b"QUIT\r\n" else b"250 ok\r\n")


def save(data: bytes):
    message = email.message_from_bytes(data, policy=email.policy.default)
    types = "".join(part.get_content_type() + "\n" for part in message.walk())
    pathlib.Path("mail.txt").write_text(types + message.get_body("plain").get_content())


socketserver.ThreadingTCPServer(("127.0.0.1", 2525), Session).serve_forever()
