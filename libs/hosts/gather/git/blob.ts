/** The id that git gives a file's content, so that it can be compared with a commit's without starting git. */
import { createHash } from 'node:crypto';

export const blobId = (bytes: Buffer, algorithm = 'sha1'): string =>
  createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest('hex');

/** Also if the checkout has turned its line ends into CRLF. */
export function isBlob(bytes: Buffer, id: string): boolean {
  const algorithm = id.length > 40 ? 'sha256' : 'sha1';
  const withLf = () => Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
  return blobId(bytes, algorithm) === id || blobId(withLf(), algorithm) === id;
}
