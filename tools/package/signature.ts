// Apple silicon loads no code without a valid signature, and only a Mac has the tool that checks one.
// The layout is that of cs_blobs.h in Apple's kernel. All numbers are big-endian.
import { createHash } from "node:crypto";

const MAGIC = { signature: 0xfade0cc0, directory: 0xfade0c02 };
const Directory = { flags: 12, hashes: 16, pageCount: 28, signedBytes: 32, hashType: 37, pageBits: 39 };
const FIRST_BLOB_AT = 16;
const AD_HOC = 2;
const SHA256 = { type: 2, bytes: 32 };

/** `code` begins with one architecture's Mach-O header. */
export function signatureFault(code: Buffer, signatureAt: number): string | undefined {
  const signature = code.subarray(signatureAt);
  if (signature.readUInt32BE(0) !== MAGIC.signature) return "its signature is damaged";
  const directory = signature.subarray(signature.readUInt32BE(FIRST_BLOB_AT));
  const field = (at: number) => directory.readUInt32BE(at);
  if (
    field(0) !== MAGIC.directory ||
    !(field(Directory.flags) & AD_HOC) ||
    directory[Directory.hashType] !== SHA256.type
  )
    return "its signature is not an ad-hoc one of SHA-256";
  const pageBytes = 2 ** directory[Directory.pageBits];
  const pageCount = Math.ceil(signatureAt / pageBytes);
  if (field(Directory.signedBytes) !== signatureAt || field(Directory.pageCount) !== pageCount)
    return "its signature does not cover all of it";
  for (let page = 0; page < pageCount; page++) {
    const bytes = code.subarray(page * pageBytes, Math.min((page + 1) * pageBytes, signatureAt));
    const signed = directory.subarray(field(Directory.hashes) + page * SHA256.bytes).subarray(0, SHA256.bytes);
    if (!createHash("sha256").update(bytes).digest().equals(signed)) return `page ${page} differs from its signature`;
  }
  return undefined;
}
