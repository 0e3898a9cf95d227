import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { signIn } from './accounts.js';
import { searchProducts } from './catalog.js';
import { checkout } from './checkout.js';

const MANUALS = '/srv/shop/manuals';

function send(res, status, body) {
  res.writeHead(status, { 'content-type': 'application/json' });
  res.end(JSON.stringify(body));
}

async function route(req, res) {
  const url = new URL(req.url, 'http://localhost');
  switch (`${req.method} ${url.pathname}`) {
    case 'GET /products':
      return send(res, 200, await searchProducts(req));
    case 'GET /manual': {
      const manual = await readFile(join(MANUALS, url.searchParams.get('file')));
      res.writeHead(200, { 'content-type': 'application/pdf' });
      return res.end(manual);
    }
    case 'POST /sign-in': {
      const account = await signIn(await json(req));
      return send(res, account ? 200 : 401, account ?? { error: 'Wrong email or password' });
    }
    case 'POST /checkout':
      return send(res, 200, await checkout(await json(req)));
    default:
      return send(res, 404, { error: 'Not found' });
  }
}

createServer((req, res) => {
  route(req, res).catch(() => send(res, 500, { error: 'Something went wrong' }));
}).listen(3000, '127.0.0.1');
