"""Reads a program's stream with python3-websockets, sharing no code with the viewer.

Usage: independent-client.py PORT. Prints a line at each step, and at last the counts.
"""

import asyncio
import json
import struct
import sys
from collections import Counter

from websockets.datastructures import Headers
from websockets.legacy.client import WebSocketClientProtocol, connect

HELLO, EVENTS, GOODBYE, SWITCH = 1, 5, 9, 10
END, BEGIN = 0, 1
FRAME = 1


class LowerCaseProtocol(WebSocketClientProtocol):
    def write_http_request(self, path: str, headers: Headers) -> None:
        lowered = Headers([(name.lower(), value) for name, value in headers.raw_items()])
        super().write_http_request(path, lowered)


def take_varint(data: bytearray) -> int:
    value = shift = 0
    while True:
        byte = data.pop(0)
        value |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            return value


class Stream:
    def __init__(self, socket: WebSocketClientProtocol) -> None:
        self.socket = socket
        self.pending = bytearray()
        self.counts: Counter[str] = Counter()

    async def read(self, size: int) -> bytearray:
        while len(self.pending) < size:
            message = await self.socket.recv()
            assert isinstance(message, bytes)
            self.pending += message
        data = self.pending[:size]
        del self.pending[:size]
        return data

    def count_events(self, payload: bytearray) -> None:
        take_varint(payload)  # thread
        take_varint(payload)  # base time
        while payload:
            tag = take_varint(payload) & 3
            if tag == END:
                self.counts["ends"] += 1
            elif tag == BEGIN:
                take_varint(payload)
                self.counts["begins"] += 1
            else:
                self.counts["frames" if take_varint(payload) == FRAME else "others"] += 1
                size = take_varint(payload)
                del payload[:size]

    async def read_until(self, wanted: int) -> bytearray:
        while True:
            kind, size = struct.unpack("<BI", await self.read(5))
            payload = await self.read(size)
            if kind == wanted:
                return payload
            if kind == EVENTS:
                self.count_events(payload)

    async def switch(self, enabled: bool) -> None:
        """Sends the command a character to a fragment, and waits until it is confirmed."""
        await self.socket.send(list(json.dumps({"enabled": enabled, "command": "switch"})))
        await (await self.socket.ping())
        while take_varint(await self.read_until(SWITCH)) != enabled:
            pass

    async def wait_for_frames(self, count: int) -> None:
        while self.counts["frames"] < count:
            self.count_events(await self.read_until(EVENTS))


async def main(port: int) -> None:
    url = f"ws://127.0.0.1:{port}/stream"
    headers = {"Authorization": "Bearer sesame"}
    async with connect(
        url, create_protocol=LowerCaseProtocol, extra_headers=headers, max_queue=None
    ) as socket:
        stream = Stream(socket)
        assert await stream.read(12) == b"PVSTREAM\x01\0\0\0"
        await stream.read_until(HELLO)
        print("connected", flush=True)

        await stream.wait_for_frames(1)
        await stream.switch(False)
        print("off", flush=True)

        sys.stdin.readline()
        await stream.switch(True)
        print("on", flush=True)

        await stream.read_until(GOODBYE)
        await socket.wait_closed()
        counts = [f"{key}={stream.counts[key]}" for key in ("begins", "ends", "frames", "others")]
        print(*counts, f"close={socket.close_code}")


if __name__ == "__main__":
    asyncio.run(asyncio.wait_for(main(int(sys.argv[1])), 60))
