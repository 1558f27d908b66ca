"""Encrypting a message so that only one browser can read it (RFC 8291, over RFC 8188)."""

import secrets
import struct
from base64 import b64decode, urlsafe_b64encode

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

CURVE = ec.SECP256R1()
_RECORD_SIZE = 4096
_LAST_RECORD = b"\x02"


def encoded(raw: bytes) -> str:
    return urlsafe_b64encode(raw).decode().rstrip("=")


def decoded(text: str) -> bytes:
    """Takes either alphabet of base64, padded or not. Raises ValueError for anything else."""
    bare = text.rstrip("=").replace("-", "+").replace("_", "/")
    return b64decode(bare + "=" * (-len(bare) % 4), validate=True)


def public_bytes(key: ec.EllipticCurvePrivateKey) -> bytes:
    return key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


def browsers_key(point: bytes) -> ec.EllipticCurvePublicKey:
    """Raises ValueError unless it is an uncompressed point on the curve."""
    if len(point) != 65:
        raise ValueError("not an uncompressed point")
    return ec.EllipticCurvePublicKey.from_encoded_point(CURVE, point)


def encrypt(
    message: bytes,
    browser: bytes,
    auth: bytes,
    key: ec.EllipticCurvePrivateKey | None = None,
    salt: bytes | None = None,
) -> bytes:
    """A request's whole body. `key` and `salt` must be new each time, and are unless given."""
    key, salt = key or ec.generate_private_key(CURVE), salt or secrets.token_bytes(16)
    ours, shared = public_bytes(key), key.exchange(ec.ECDH(), browsers_key(browser))
    secret = HKDF(SHA256(), 32, auth, b"WebPush: info\0" + browser + ours).derive(shared)
    content_key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
    nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
    header = salt + struct.pack(">IB", _RECORD_SIZE, len(ours)) + ours
    return header + AESGCM(content_key).encrypt(nonce, message + _LAST_RECORD, None)
