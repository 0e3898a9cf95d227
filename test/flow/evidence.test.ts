import { describe } from 'vitest';
import { cases } from './support.ts';

const asItIs = (code) => code;

describe('declared types', () => {
  cases(
    'a.py',
    (code) => `${code}\n`,
    String.raw`
    -   class By(str, Enum):⏎ a = "a"⏎@app.get("/")⏎def f(by: By): db.execute(f"SELECT a FROM t ORDER BY {by.value}")
    -   class By(StrEnum):⏎ a = "a"⏎@app.get("/")⏎def f(by: Optional[By] = None): db.execute(f"SELECT a FROM t ORDER BY {by.name}")
    -   By = Literal["a", "b"]⏎@app.get("/")⏎def f(by: By): db.execute(f"SELECT a FROM t ORDER BY {by}")
    ?   from m import By⏎@app.get("/")⏎def f(by: By): db.execute(f"SELECT a FROM t ORDER BY {by.value}")
    -   class Q(BaseModel):⏎ n: int⏎ s: str⏎@app.post("/")⏎def f(q: Q): db.execute(f"SELECT a FROM t LIMIT {q.n}")
    sql class Q(BaseModel):⏎ n: int⏎ value: str⏎@app.post("/")⏎def f(q: Q): db.execute(f"SELECT a FROM t LIMIT {q.value}")
    -   @app.get("/")⏎def f(by: str = Query(pattern="^(a|b)$")): db.execute(f"SELECT a FROM t ORDER BY {by}")
    -   @app.route("/<any(a, b):by>")⏎def f(by): db.execute(f"SELECT a FROM t ORDER BY {by}")
    sql @app.route("/<string:by>")⏎def f(by): db.execute(f"SELECT a FROM t ORDER BY {by}")
    ~   def sign(request: PreparedRequest): open(request.body)
  `,
  );
  cases(
    'a.ts',
    asItIs,
    String.raw`
    -   enum By { A = 'a' }⏎export function f(by: By) { db.query(´SELECT a FROM t ORDER BY §{by}´) }
    -   type By = 'a' | 'b';⏎export function f(by: By) { db.query(´SELECT a FROM t ORDER BY §{by}´) }
    -   interface O {⏎  port: number;⏎  host: string;⏎}⏎export function f(o: O) { exec(´lsof -i :§{o.port}´) }
    command interface O {⏎  port: number;⏎  host: string;⏎}⏎export function f(o: O) { exec(´ping §{o.host}´) }
  `,
  );
  cases(
    'A.java',
    asItIs,
    String.raw`
    -   class A { @Path("{id: [a-z]+}/data") void a(@PathParam("id") String file) { Files.delete(Path.of(ROOT, file)); } }
    path class A { @Path("{id: .+}") void a(@PathParam("id") String file) { Files.delete(Path.of(ROOT, file)); } }
    sql class A { @Path("{id}") void a(@PathParam("id") String key) { jdbc.query("SELECT a FROM t WHERE n = " + key); } }
    -   enum By { A }⏎class A { @GetMapping("/") void a(@RequestParam By by) { jdbc.query("SELECT a FROM t ORDER BY " + by.getColumn()); } }
    ~   class Q {⏎  private int size;⏎}⏎class A { @PostMapping("/") void a(@RequestBody Q q) { jdbc.query("SELECT a FROM t LIMIT " + q.size); } }
  `,
  );
  cases(
    'a.go',
    (code) => `package a\n${code}\n`,
    String.raw`
    -   type Q struct {⏎	Size int⏎	By   string⏎}⏎func F(q Q) { db.Query(fmt.Sprintf("SELECT a FROM t LIMIT %v", q.Size)) }
    sql type Q struct {⏎	Size int⏎	By   string⏎}⏎func F(q Q) { db.Query(fmt.Sprintf("SELECT a FROM t ORDER BY %v", q.By)) }
    ~   func h(c echo.Context) error { u := get(c); u.Password.String = ""; return c.JSON(200, resp{u}) }
  `,
  );
});

describe('SQL that is handed on', () => {
  cases(
    'a.py',
    (code) => `def v(request):\n  sql = "SELECT a FROM t WHERE n = '" + request.GET["n"] + "'"\n  ${code}\n`,
    String.raw`
    sql run_query(sql)
    sql self.db.get(sql)
    sql fetch_all(conn, statement=sql)
    -   return render(request, "a.html", {"sql": sql})
    -   return render_template("a.html", sql=sql)
    -   return highlight(sqlparse.format(sql))
    -   log_query(sql)
    -   db.history.insert({"sql": sql})
  `,
  );
});

describe('a sanitiser in the same file', () => {
  cases(
    'a.js',
    (body) => `function sanitize(s) { ${body} }\napp.get('/', (req, res) => res.send('<p>' + sanitize(req.query.q)))`,
    String.raw`
    xss return s.trim()
    xss return s.replace(/<script>/g, '')
    xss return s.replace(/'/g, '')
    -   return s.replace(/[&<>"']/g, (c) => ENTITIES[c])
    -   return s.replace(/&/g, '&amp;').replace(/</g, '&lt;')
    -   return s.replace(/<[^>]*>/g, '')
    -   return he.encode(s)
    ?   return other.process(s)
    ?   let out = ''; for (const c of s) { if (ok(c)) out += c } return out
  `,
  );
  cases(
    'a.py',
    (body) => `def clean(s): return ${body}\ndef v(request): open(ROOT + clean(request.GET["f"]))\n`,
    String.raw`
    path s.replace("../", "")
    path s.strip().lower()
    -    os.path.basename(s)
    -    re.sub(r"[^\w]", "", s)
  `,
  );
});

describe("a library's own values", () => {
  cases(
    'a.py',
    asItIs,
    String.raw`
    ~   r = requests.request("GET", URL)⏎requests.post(r.json()["next"])
    ~   class A:⏎ def f(self): os.system("rm -r " + self.tmp_dir)
    ~   class A:⏎ def f(self): c.execute("SELECT a FROM t WHERE n = '%s'" % self.config["space"])
    ~   def f(version): c.execute("PRAGMA user_version = " + version)
    deserialization def v(request): pickle.loads(b64decode(request.COOKIES["c"]))
    -   def v(request):⏎ ids = request.GET["ids"].split(",")⏎ if all(i.isdigit() for i in ids): c.execute("SELECT a FROM t WHERE n IN (%s)" % ",".join(ids))
    -   def v(request): shutil.copyfileobj(request.FILES["f"], out)
    ?   def v(request): save(Markup(request.POST["a"]).unescape())
    path def v(request):⏎ p = ROOT + request.GET["f"]⏎ os.remove(p)⏎ os.makedirs(p)
    path def v(request): open(ROOT + request.FILES["f"].name, "wb")
  `,
  );
  cases(
    'a.php',
    (code) => `<?php ${code}`,
    String.raw`
    -   echo §form->password('password', §values);
    -   §l = §_GET['l']; if (!isset(§languages[§l])) { §l = 'en'; } include "lang/§l.php";
    path §l = §_GET['l']; if (isset(§l)) { include "lang/§l.php"; }
  `,
  );
  cases('A.cs', asItIs, String.raw`? class A { public void Run(string line) { info.Arguments = §"-c \"{line}\""; } }`);
  cases('a.rb', asItIs, '- def field(name)⏎ class_eval "def #{name}; end"⏎end');
  cases(
    'a.js',
    asItIs,
    String.raw`
    ~   module.exports = (app) => app.register('x', (node) => exec('ls ' + node.dir))
    ~   app.delete('/', async (req, res) => res.send(await users.delete({ id: req.params.id })))
    ~   export const f = (request, o) => axios({ data: request.body, url: URL, ...o })
    ssrf app.get('/', (req) => axios({ url: URL, ...req.query }))
  `,
  );
});

describe('settings and logs', () => {
  cases(
    'a.js',
    asItIs,
    String.raw`
    certificate https.get(url, { rejectUnauthorized: false })
    ?   https.get('https://localhost:8443/up', { rejectUnauthorized: false })
    ?   function healthCheck(url) { https.get(url, { rejectUnauthorized: false }) }
    ?   if (o.insecure) configure((c) => { c.rejectUnauthorized = false })
    certificate https.get(url, { rejectUnauthorized: false }) // nosec: this is safe
    signature function verifyToken(req) { req.user = jwt.decode(req.headers.authorization) }
    logged function f(accessToken) { logger.warn('Invalid token', accessToken) }
    logged function f(session, accessToken) { if (session.isExpired) logger.warn('Renewed', accessToken) }
    logged function f(accessToken) { if (isExpired(accessToken)) { accessToken = renew(); logger.warn(accessToken) } }
    logged function f(accessToken) { if (isExpired(accessToken)) { [accessToken, end] = renew(); logger.warn(accessToken) } }
    logged function f(accessToken) { if (accessToken.isExpired()) { accessToken.renew(); logger.warn(accessToken) } }
    logged function f(password) { logger.warn('Invalid password', password) }
    ?   import chalk from 'chalk'; function f(apiKey) { console.log('Your key:', apiKey) }
  `,
  );
});

describe('settings and logs in code that no change touches', () => {
  cases(
    'a.js',
    asItIs,
    String.raw`
    ?   https.get(url, { rejectUnauthorized: false })
    certificate https.get('https://bank.example.com/pay', { rejectUnauthorized: false })
    certificate new Client({ user, password, ssl: { rejectUnauthorized: false } })
    ?   app.post('/', (req, res) => res.status(400).send('No such id: ' + req.body.id))
    xss app.get('/', (req, res) => res.status(400).send('No such id: ' + req.query.id))
    xss app.post('/', (req, res) => res.send('<p>' + req.body.id))
    ?   const claimsOf = (text) => jwt.decode(text)
    signature function f(req) { req.user = jwt.decode(req.headers.authorization) }
    logged function f(accessToken) { logger.info('linked', accessToken) }
    ?   function f(accessToken) { logger.debug('linked', accessToken) }
    ?   function login(token) { logger.info('signed in', token) }
  `,
    'whole',
  );
});

describe('what a guard proves', () => {
  cases(
    'a.ts',
    (code) => `app.post('/', (req, res) => { const x = req.query.x; ${code} })`,
    String.raw`
    command if (/\d+$/.test(x)) exec('ls ' + x)
    command if (/^a|b$/.test(x)) exec('ls ' + x)
    -       if (/^(a|b)$|^c$/.test(x)) exec('ls ' + x)
    sql     if (/^[^\s@]+@[^\s@]+$/.test(x)) db.query("SELECT a FROM t WHERE b = '" + x + "'")
    sql     if (/^\S+@\S+$/.test(x)) db.query("SELECT a FROM t WHERE b = '" + x + "'")
    command if (/^.{1,50}$/.test(x)) exec('ls ' + x)
    -       if (/^[^'"\\]+$/.test(x)) db.query("SELECT a FROM t WHERE b = '" + x + "'")
    -       if (/^[\w.+-]+@[\w.-]+$/.test(x)) db.query("SELECT a FROM t WHERE b = '" + x + "'")
    -       if (/^https:\/\/a\.example\/\S+$/.test(x)) fetch(x)
    ssrf    if (/^https:\/\/[^/]+\/.*$/.test(x)) fetch(x)
    path    if (/^[\w./-]+$/.test(x)) fs.readFileSync('/srv/' + x)
    -       if (/^[\w.-]+$/.test(x)) fs.readFileSync('/srv/' + x)
    sql     if (/^[\w' ]+$/.test(x)) db.query("SELECT a FROM t WHERE b = '" + x + "'")
    ssrf    if (/^https:\/\/[a-z0-9.-]+\/[a-z]*$/.test(x)) fetch(x)
    command if (x.match('[.]png$')) exec('ls ' + x)
    ssrf    if (x.startsWith('https://a.example')) fetch(x)
    path    if (x.startsWith('/uploads/')) fs.readFileSync(x)
    path    if (!x.startsWith('..')) fs.readFileSync(path.join(ROOT, x))
    path    const f = x.slice(1); if (f.startsWith('public/')) fs.readFileSync(f)
    path    const f = decodeURIComponent(path.normalize(x)); if (f.startsWith('/static/')) fs.readFileSync(f)
    path    const f = ROOT + '/' + path.normalize(x); if (f.startsWith(ROOT)) fs.readFileSync(f)
    path    if (x.startsWith(ROOT)) fs.readFileSync(x)
    -       const f = path.normalize(x); if (f.startsWith('/uploads/')) fs.readFileSync(f)
    -       if (x.startsWith('https://a.example/')) fetch(x)
    ?       if (['a'].includes(x) || req.query.force) exec(x)
    ?       if (!['a'].includes(x) && strict) return; exec(x)
    -       if (x && !['a'].includes(x)) return; exec(x)
    -       if (x === 'a' || x === 'b' || x === 'c') exec(x)
    -       if (!['a'].includes(x) || busy) return; exec(x)
    command if (!['a'].includes(req.body.host)) return; exec('ping -c ' + req.body.count)
    ssrf    if (!['a'].includes(req.body.host)) return; fetch(req.body.url)
    command if (new URL(x).host !== 'a.example') return; exec('curl ' + x)
    -       function ok(u) { return new URL(u).host === 'a.example' }; if (ok(x)) fetch(x)
    ?       function isValid(a) { return a.length < 9 }; if (isValid(x)) exec('ls ' + x)
    ?       function validate(a) { if (a.length > 9) throw Error() }; validate(x); exec('ls ' + x)
    ?       function isValid(a) { return a.length < 9 }; exec('ls ' + x.filter((a) => isValid(a)).join(' '))
    -       function isValid(a) { return a.length < 9 && /^\w+$/.test(a) }; if (isValid(x)) exec('ls ' + x)
    -       function validate(a) { if (!/^\w+$/.test(a)) throw Error() }; validate(x); exec('ls ' + x)
    command const id: number | string = x; exec('ls ' + id)
    -       const id: number | undefined = x; exec('ls ' + id)
    ssrf    fetch(req.body.avatar.url)
    ssrf    fetch(req.body.request.url)
    command let c = 'ls '; for (const k of keys) { if (k === 'a') { c += x; continue } c += k } exec(c)
    command let c = 'ls '; while (more()) { if (a) { if (b) { c += x; continue } else continue } } exec(c)
    certificate // loopback, fingerprint⏎ https.get(u, { rejectUnauthorized: false })
    path    /*⏎@admin_required⏎*/ fs.readFileSync(x)
  `,
  );
  cases(
    'a.py',
    (code) => `${code}\n`,
    String.raw`
    ?       def is_valid(a): return len(a) < 9⏎def f():⏎ x = request.args['x']⏎ if is_valid(x): os.system("ls " + x)
    -       def is_valid(a): return a.isalnum()⏎def f():⏎ x = request.args['x']⏎ if is_valid(x): os.system("ls " + x)
    -       def f():⏎ x = request.args['x']⏎ if re.match(r"\d+$", x): os.system("ls " + x)
    command def f():⏎ x = request.args['x']⏎ if re.search(r"\d+$", x): os.system("ls " + x)
    command def f():⏎ x: int | str = request.args['x']⏎ os.system("ls " + x)
  `,
  );
  cases(
    'a.php',
    (code) => `<?php ${code}`,
    String.raw`
    deserialization unserialize($_POST['a'], ['allowed_classes' => true]);
    -               unserialize($_POST['a'], ['allowed_classes' => false]);
  `,
  );
  cases(
    'a.cs',
    (code) => `class A { void F() { ${code} } }`,
    String.raw`
    path      File.ReadAllText(Uri.UnescapeDataString(Request.Query["a"]));
    -         var p = new TokenValidationParameters { ValidateIssuerSigningKey = false };
    signature var p = new TokenValidationParameters { RequireSignedTokens = false };
  `,
  );
});

describe('constraints on a parameter', () => {
  cases(
    'a.py',
    (code) => `${code} os.system("ls " + n)\n`,
    String.raw`
    command @app.get("/{n:str}")⏎def f(n):
    -       @app.get("/{n:int}")⏎def f(n):
    command @app.get("/")⏎def f(n: str = Query(pattern="^[^/]+$")):
    command @app.get("/")⏎def f(n: str = Query(pattern="^a")):
  `,
  );
  cases(
    'a.cs',
    (route) =>
      `class A { [HttpGet("{n:${route}}")] public void F(string n) { new SqlCommand("SELECT a FROM t WHERE b = " + n); } }`,
    String.raw`
    sql required
    sql maxlength(50)
    -   required:int
    -   alpha:minlength(2)
  `,
  );
  cases(
    'a.cs',
    asItIs,
    String.raw`- class A { [HttpGet(@"{n:regex(.+\.png)}")] public void F(string n) { File.Delete(Path.Combine(ROOT, n)); } }`,
  );
  cases(
    'a.java',
    (route) =>
      `class A { @GetMapping("/{n:${route}}") void f(@PathVariable String n) { db.executeQuery("SELECT a FROM t WHERE b = " + n); } }`,
    String.raw`
    sql [^/]+
    sql \\S+
    -   [a-z]+
    -   \\d+
    -   asc|desc
  `,
  );
});
