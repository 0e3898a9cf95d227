// Values in real formats that nobody ever issued. The same seed gives the same value.
import { createHash, createPrivateKey, createPublicKey } from 'node:crypto';
import { gzipSync } from 'node:zlib';

export const DIGITS = '0123456789';
export const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
export const BASE62 = DIGITS + UPPER + UPPER.toLowerCase();
type Seed = string | number;

export const fakeBytes = (seed: Seed, length: number) =>
  createHash('shake256', { outputLength: length }).update(String(seed)).digest();

export const fakeChars = (seed: Seed, length: number, alphabet = BASE62) =>
  Array.from(fakeBytes(seed, length), (byte) => alphabet[byte % alphabet.length]).join('');

export const fakeHex = (seed: Seed, length: number) => fakeChars(seed, length, `${DIGITS}abcdef`);

/** Thirty random characters and their CRC-32 in base 62, which a gzip stream carries in its trailer. */
export function fakeCheckedBody(seed: Seed) {
  const body = fakeChars(seed, 30);
  const crc = gzipSync(body).subarray(-8).readUInt32LE();
  return body + [5, 4, 3, 2, 1, 0].map((place) => BASE62[Math.floor(crc / 62 ** place) % 62]).join('');
}

export const fakeGithubToken = (seed: Seed = 0) => `ghp_${fakeCheckedBody(seed)}`;

export const fakePassword = (seed: Seed = 0) => fakeChars(`password/${seed}`, 24);

export const fakeUrl = (password: string, scheme = 'postgres', host = 'db.internal:5432/app') =>
  [scheme, '://app:', password, '@', host].join('');

export function fakePem(label: string, body: Buffer, width = 64) {
  const rows = body.toString('base64').match(new RegExp(`.{1,${width}}`, 'g')) ?? [];
  return [`-----BEGIN ${label}-----`, ...rows, `-----END ${label}-----`, ''].join('\n');
}

/** Noise with the length and the armour of an RSA key. */
export const fakePrivateKey = (seed: Seed = 0) => fakePem('RSA PRIVATE KEY', fakeBytes(`key/${seed}`, 1190));

/** A working Ed25519 pair, as key objects. */
export function fakeKeyPair(seed: Seed = 0) {
  const key = Buffer.concat([Buffer.from('302e020100300506032b657004220420', 'hex'), fakeBytes(seed, 32)]);
  const privateKey = createPrivateKey({ key, format: 'der', type: 'pkcs8' });
  return { privateKey, publicKey: createPublicKey(privateKey) };
}
