"""Just enough PNG for tests and screenshots."""

import struct
import zlib

SIGNATURE = b"\x89PNG\r\n\x1a\n"
GREY, RGB, INDEXED, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6

Colour = tuple[int, int, int]


def encode(
    width: int, rows: list[bytes], kind: int = RGB, depth: int = 8, **chunks: bytes
) -> bytes:
    """A PNG of rows that are already packed. Other chunks are given by name, as in PLTE=..."""
    header = struct.pack(">IIBBxxx", width, len(rows), depth, kind)
    pixels = zlib.compress(b"".join(b"\0" + row for row in rows), 9)
    return assemble({"IHDR": header, **chunks, "IDAT": pixels, "IEND": b""})


def assemble(chunks: dict[str, bytes]) -> bytes:
    png = SIGNATURE
    for name, body in chunks.items():
        named = name.encode() + body
        png += struct.pack(">I", len(body)) + named + struct.pack(">I", zlib.crc32(named))
    return png


def decode_indexed(png: bytes) -> list[list[Colour | None]]:
    """The rows of an indexed, unfiltered PNG, such as lave writes. None is transparent."""
    chunks: dict[bytes, bytes] = {}
    at = len(SIGNATURE)
    while at < len(png):
        size, name = struct.unpack_from(">I4s", png, at)
        chunks[name] = chunks.get(name, b"") + png[at + 8 : at + 8 + size]
        at += 12 + size

    width, _, depth, kind = struct.unpack_from(">IIBB", chunks[b"IHDR"])
    colours: list[Colour | None] = list(struct.iter_unpack("3B", chunks[b"PLTE"]))
    for index, alpha in enumerate(chunks.get(b"tRNS", b"")):
        colours[index] = colours[index] if alpha else None

    rows = []
    stride = (width * depth + 7) // 8
    for line_filter, line in struct.iter_unpack(f"B{stride}s", zlib.decompress(chunks[b"IDAT"])):
        assert (kind, line_filter) == (INDEXED, 0)
        bits = "".join(f"{byte:08b}" for byte in line)
        rows.append([colours[int(bits[x * depth : (x + 1) * depth], 2)] for x in range(width)])
    return rows
