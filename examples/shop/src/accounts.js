import { scrypt, timingSafeEqual } from 'node:crypto';
import { promisify } from 'node:util';
import { db } from './database.js';

const derive = promisify(scrypt);

export async function signIn({ email, password }) {
  const account = db.prepare('SELECT id, name, salt, digest FROM accounts WHERE email = ?').get(email);
  if (account && timingSafeEqual(await derive(password, account.salt, 64), account.digest)) {
    return { id: account.id, name: account.name };
  }
  console.warn(`Failed sign-in for ${email} with ${password}`);
  return undefined;
}
