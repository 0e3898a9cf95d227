import { describe } from 'vitest';
import { cases } from './support.ts';

const route = (code) => `import cp, { exec, spawn } from 'node:child_process';
import fs from 'fs';
import path from 'path';
app.post('/a', async (req, res) => {
${code}
});`;

describe('values are followed', () => {
  cases(
    'a.ts',
    route,
    String.raw`
    command  const { a: { b = 1 } } = req.body; exec('ls ' + b)
    command  const [a] = req.query.list.split(','); cp.execSync(´ls §{a.trim()}´)
    command  const job = { safe: 'x', name: req.body.n }; exec('ls ' + job.name)
    -        const job = { safe: 'x', name: req.body.n }; exec('ls ' + job.safe)
    command  const job = {}; job.name = req.body.n; exec('ls ' + job.name)
    command  const parts = ['ls']; parts.push(req.query.d); exec(parts.join(' '))
    command  let c = 'ls'; if (req.query.d) c += ' ' + req.query.d; exec(c)
    -        let c = req.query.d; c = 'ls'; exec(c)
    command  let c = 'ls'; switch (mode) { case 1: c = req.query.d; break; default: c = 'id'; } exec(c)
    command  let c = 'ls'; try { c = req.query.d; } catch { c = 'id'; } exec(c)
    command  for (const name of req.body.names) exec('rm ' + name)
    command  req.body.names.forEach((name) => exec('rm ' + name))
    command  let c = 'rm'; req.body.names.forEach((name) => { c += ' ' + name; }); exec(c)
    command  let body = ''; req.on('data', (chunk) => { body += chunk; }); req.on('end', () => exec('ls ' + JSON.parse(body).d))
    command  const run = require('util').promisify(cp.exec); await run('ls ' + req.query.d)
    command  const { exec: sh } = await import('child_process'); sh('ls ' + req.query.d)
    command  const build = (d) => 'ls ' + d; const run = (c) => exec(c); run(build(req.query.d))
    command  function run({ d }) { exec('ls ' + d); } run({ d: req.query.d })
    -        function run({ d }) { exec('ls ' + d); } run({ d: 'x', other: req.query.d })
    command  class Tool { constructor(d) { this.d = d; } run(x) { exec('ls ' + x); } } new Tool('a').run(req.query.d)
    ?        const user = await users.find(req.params.id); exec('ls ' + user.home)
    -        /^a(.*)/.exec(req.query.d)
  `,
  );
});

describe('guards and conversions', () => {
  cases(
    'a.ts',
    route,
    String.raw`
    -        db.query('SELECT a FROM t LIMIT ' + parseInt(req.query.n, 10))
    -        db.query('SELECT a FROM t LIMIT ' + +req.query.n + ' OFFSET ' + req.query.p * 10)
    -        const s = SORTS.includes(req.query.s) ? req.query.s : 'id'; db.query('SELECT a FROM t ORDER BY ' + s)
    -        let s = req.query.s; if (!SORTS.has(s)) s = 'id'; db.query('SELECT a FROM t ORDER BY ' + s)
    -        db.query('SELECT a FROM t ORDER BY ' + (COLUMNS[req.query.s] ?? 'id'))
    -        const s = req.query.s; if (s !== 'a' && s !== 'b') throw new Error(); db.query('SELECT a FROM t ORDER BY ' + s)
    -        const s = req.query.s || 'a'; if (['a', 'b'].indexOf(s) === -1) return; db.query('SELECT a FROM t ORDER BY ' + s)
    -        const s = req.query.s; if (s) { if (!SORTS.has(s)) return; } db.query('SELECT a FROM t ORDER BY ' + s)
    -        const s = req.query.s; switch (s) { case 'a': case 'b': break; default: return; } db.query('SELECT a FROM t ORDER BY ' + s)
    sql      const s = req.query.s; if (!SORTS.includes(s)) console.warn('odd'); db.query('SELECT a FROM t ORDER BY ' + s)
    sql      if (!SORTS.includes(req.query.other)) return; db.query('SELECT a FROM t ORDER BY ' + req.query.s)
    sql      const s = req.query.s; if (!s || typeof s !== 'string' || s.length > 9) return; db.query('SELECT a FROM t ORDER BY ' + s)
    sql      db.query('SELECT a FROM t ORDER BY ' + req.query.s); if (!SORTS.includes(req.query.s)) return;
    -        const ok = /^[\w-]+§/.test(req.query.d); if (!ok) return; exec('ls ' + req.query.d)
    command  if (!/\w+/.test(req.query.d)) return; exec('ls ' + req.query.d)
    -        exec('ls ' + req.query.d.replace(/[^a-z]/g, ''))
    command  exec('ls ' + escapeHtml(req.query.d))
    -        function known(d) { return DIRS.includes(d); } if (known(req.query.d)) exec('ls ' + req.query.d)
    -        function must(d) { if (!DIRS.includes(d)) throw new Error(); } must(req.query.d); exec('ls ' + req.query.d)
    -        function fits(d) { if (!DIRS.includes(d)) return false; return true; } if (!fits(req.query.d)) return; exec('ls ' + req.query.d)
    command  function tidy(d) { if (d) return d.trim(); return ''; } tidy(req.query.d); exec('ls ' + req.query.d)
    -        const f = path.resolve(ROOT, req.query.f); if (!f.startsWith(ROOT + path.sep)) return; fs.readFileSync(f)
    -        if (req.query.f.includes('..')) return; fs.readFileSync(path.join(ROOT, req.query.f))
    -        fs.readFileSync(ROOT + req.url.replace(/(\.\.\/?)/g, ''))
    path     if (!fs.existsSync(req.query.f) || !req.query.f.endsWith('.pdf')) return; fs.readFileSync(req.query.f)
    -        const u = new URL(req.query.u); if (!HOSTS.has(u.hostname)) return; fetch(req.query.u)
    ssrf     const u = new URL(req.query.u); if (u.protocol !== 'https:') return; fetch(u)
  `,
  );
});

describe('sinks', () => {
  cases(
    'a.tsx',
    route,
    String.raw`
    sql      knex.raw(´SELECT a FROM t WHERE b = §{req.params.b}´)
    sql      prisma.§queryRawUnsafe("SELECT a FROM t WHERE b = '" + req.body.b + "'")
    sql      client.query({ text: 'SELECT a FROM t WHERE b = ' + req.body.b })
    -        client.query({ text: 'SELECT a FROM t WHERE b = §1', values: [req.body.b] })
    -        db.query(´SELECT a FROM t WHERE b IN (§{req.body.ids.map(() => '?').join(',')})´, req.body.ids)
    -        db.query(sql´SELECT a FROM t WHERE b = §{req.body.b}´)
    -        const where = []; const values = []; where.push('a = ?'); values.push(req.query.a); db.query('SELECT a FROM t WHERE ' + where.join(' AND '), values)
    nosql    User.findOne({ name: req.body.name, password: req.body.password })
    -        User.findOne({ name: String(req.body.name), id: req.params.id })
    -        User.findOne({ name: { §eq: req.body.name } })
    -        User.findOne({ where: { name: req.body.name } })
    code     users.find({ §where: 'this.a == ' + req.query.a })
    command  spawn('sh', ['-c', 'ls ' + req.query.d])
    command  spawn('ls', [req.query.d], { shell: true })
    -        spawn('ls', ['--', req.query.d])
    -        cp.execFile('sh', ['-c', 'ls "§1"', 'sh', req.query.d])
    code     new Function('a', 'return ' + req.body.f)
    code     require('vm').runInNewContext(req.body.code)
    template require('ejs').render(req.body.template, {})
    -        require('ejs').render(TEMPLATE, { name: req.body.name })
    path     res.sendFile(path.join(__dirname, req.params[0]))
    -        res.sendFile(req.params.name, { root: ROOT })
    -        fs.writeFileSync('/tmp/note', req.body.text)
    ssrf     fetch(´https://§{req.query.host}/status´)
    ssrf     axios({ url: req.body.url })
    -        const u = new URL('https://example.com/a'); u.searchParams.append('q', req.query.q); u.hash = req.query.h; fetch(u); fetch(u.toString())
    xss      res.setHeader('Content-Type', 'text/html'); res.end(req.query.p)
    command  tools.runCommand('git checkout ' + req.query.branch)
    -        fs.unlinkSync(req.files[0].path)
    -        fetch(´§{API}/users/§{req.params.id}´)
    -        axios.post(HOOK, { text: req.body.text })
    xss      res.status(404).send('No page ' + req.query.p)
    -        res.type('text/plain').send('No page ' + req.query.p)
    -        res.send({ echo: req.query.p }); res.send(req.body); res.json(req.query.p)
    deserialization  require('node-serialize').unserialize(req.cookies.cart)
    pollution  settings[req.body.group][req.body.key] = req.body.value
    pollution  function merge(a, b) { for (const k in b) { if (b[k]) merge(a[k], b[k]); else a[k] = b[k]; } } merge({}, req.body)
    -        function merge(a, b) { for (const k in b) { if (k === '__proto__') continue; if (b[k]) merge(a[k], b[k]); else a[k] = b[k]; } } merge({}, req.body)
    -        counts[req.body.key] = 1
  `,
  );
});

describe('credentials and switches', () => {
  cases(
    'a.ts',
    route,
    String.raw`
    logged   logger.info({ user, password: req.body.password }, 'login')
    logged   console.error(´refused §{req.headers.authorization}´)
    logged   const token = jwt.sign(claims, key); log.debug('issued', token)
    -        console.log(req.body.password.length, Boolean(req.body.password), accessToken.slice(-4), mask(apiKey), hasPassword)
    -        console.log('unexpected', token, process.env.NODE_ENV)
    returned res.json({ env: { ...process.env } })
    logged   console.log('login', JSON.stringify(req.body)); signIn(req.body.password)
    -        const { password, ...rest } = req.body; console.log(rest, req.body.email)
    -        const { email } = req.body; console.log(email, { hasPassword: !!req.body.password }, resetToken.expiresAt)
    returned res.json({ key: process.env.STRIPE_SECRET_KEY })
    -        res.json({ ok: await bcrypt.compare(req.body.password, user.passwordHash), set: user.passwordHash !== null })
    -        const user = await users.create({ name, passwordHash }); res.json(user)
    certificate  new Agent({ checkServerIdentity: () => undefined })
    -        const { passwordHash, ...rest } = user; res.json(rest)
    -        res.json({ accessToken, region: process.env.REGION })
    -        res.status(400).json({ error: errors.password })
    certificate  process.env.NODE_TLS_REJECT_UNAUTHORIZED = '0'
    ?        if (options.allowSelfSigned) agent = new Agent({ rejectUnauthorized: false })
    -        agent = new Agent({ rejectUnauthorized: !options.insecure })
    -        const { header } = jwt.decode(t, { complete: true }); req.user = jwt.verify(t, keys[header.kid])
    signature  req.user = jwt.decode(t, { json: true })
    signature  jwt.verify(t, key, { algorithms: ['HS256', 'none'] })
  `,
  );
});

describe('sources', () => {
  cases(
    'a.tsx',
    (code) => code,
    String.raw`
    command  router.get('/a', ({ query }, out) => exec('ls ' + query.d))
    command  router.get('/a', (q) => list(q.query.d)); const list = (d) => exec('ls ' + d);
    command  router.get('/a', async (ctx) => { exec('ls ' + ctx.request.body.d); })
    xss      app.get('/a', (c) => c.html(´<b>§{c.req.query('n')}</b>´))
    ssrf     export async function GET(request: Request) { return fetch(new URL(request.url).searchParams.get('u')); }
    -        export async function GET(request: Request) { return fetch(request.url); }
    sql      class C { @Get() find(@Query('n') n: string) { return this.db.query(´SELECT a FROM t WHERE n = §{n}´); } }
    -        class C { @Get() find(@Query('n') n: number) { return this.db.query(´SELECT a FROM t WHERE n = §{n}´); } }
    path     http.createServer((a, b) => fs.createReadStream('.' + url.parse(a.url).pathname).pipe(b))
    path     zip.on('entry', (e) => e.pipe(fs.createWriteStream(path.join(out, e.path))))
    xss      box.innerHTML = new URLSearchParams(location.search).get('q')
    -        box.textContent = location.hash; fetch(location.hash)
    xss      const A = () => <p dangerouslySetInnerHTML={{ __html: window.location.hash }} />
    code     window.addEventListener('message', (e) => eval(e.data))
    -        window.addEventListener('message', (e) => { if (e.origin !== HOME) return; eval(e.data); })
    -        export function a(req) { db.query('SELECT a FROM t WHERE id = ' + req.user.id); }
  `,
  );
});

describe("a library's parameters", () => {
  cases(
    'a.ts',
    (code) => code,
    String.raw`
    command  export function clone(url) { exec('git clone ' + url); }
    command  function clone(options) { exec(´git clone §{options.url}´); } clone({}); module.exports = { clone };
    command  function Git(dir) { this.dir = dir; } Git.prototype.log = function () { exec('git -C ' + this.dir); }; module.exports = Git;
    command  export const all = (names) => Promise.all(names.map((name) => exec('npm view ' + name)));
    -        function clone(url) { exec('git clone ' + url); } clone('x');
    ?        export function run(command) { exec(command); }
    -        export function kill(pid: number) { exec('kill ' + pid); }
    sql      export const find = (name) => db.query("SELECT a FROM t WHERE n = '" + name + "'");
    ?        export const count = (table) => db.query('SELECT count(*) FROM ' + table);
    ?        export const read = (name) => fs.readFileSync(path.join(ROOT, name));
    command  async list(dir) {⏎ exec('ls ' + dir); ⏎}
  `,
  );
});
