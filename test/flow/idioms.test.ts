import { describe } from 'vitest';
import { cases } from './support.ts';

describe('JavaScript as libraries and small servers write it', () => {
  cases(
    'a.js',
    (code) => code,
    String.raw`
    command  exports.a = function (opts, cb) { opts = opts || {}; var args = ['-a']; if (opts.x) args.push('-x ' + opts.x); exec('foo ' + args.join(' '), cb); }
    command  exports.a = function (file) { var cmd = util.format('foo "%s"', file); child.exec(cmd); }
    command  exports.a = function (o) { var opts = Object.assign({}, defaults, o); exec(´foo §{opts.x}´); }
    command  exports.a = function (o) { var opts = _.extend({}, defaults, o); exec(´foo §{opts.x}´); }
    command  exports.a = function (o) { const opts = { x: 1, ...o }; exec(´foo §{opts.x}´); }
    command  exports.a = function (o) { var self = this; self.d = o.d; exec('foo ' + self.d); }
    command  module.exports = function (a) { return function (b) { exec('foo ' + b); }; }
    command  exports.a = function (o) { var c = 'foo'; Object.keys(o).forEach(function (k) { c += ' --' + k + '=' + o[k]; }); exec(c); }
    command  exports.a = function (o) { var c = 'foo'; for (var i = 0; i < o.length; i++) { c += ' ' + o[i]; } exec(c); }
    command  exports.a = function (o) { exec(['foo', o].join(' ')); }
    command  exports.a = function (o) { exec('foo '.concat(o)); }
    command  exports.a = function (o) { exec('foo {x}'.replace('{x}', o)); }
    command  exports.a = function (o) { exec('foo ' + JSON.stringify(o)); }
    command  exports.a = function (o) { exec('foo "' + path.resolve(o) + '"'); }
    command  exports.a = function (o) { if (!o || typeof o !== 'string') throw new Error('x'); if (o === 'all') return all(); exec('foo ' + o); }
    command  exports.a = function (o) { if (process.platform === 'win32') { c = 'a ' + o } else { c = 'b ' + o } return new Promise((r) => { require('child_process').exec(c, r) }) }
    command  exports.a = function (o) { switch (process.platform) { case 'a': return exec('a ' + o); default: return exec('b ' + o) } }
    command  exports.a = function (o) { async.each(o, function (x, cb) { exec('a ' + x) }) }
    command  const get = async function (ip) { return await execa.shell(´ping §{ip}´) }
    command  function a(o) { (0, child_process_1.execSync)(´git §{o}´) }
    command  function a(o) { child_process_1.exec(´foo §{o}´) }
    command  function a(o) { const c = spawn(´foo §{o}´, [], {shell: true}) }
    command  function a(o) { exec(´foo §{o}´.trim()) }
    command  function a(o) { exec('foo ' + o.replace(/ /g, '-')) }
    command  function a(o) { exec(o.bin + ' ' + o.file) }
    command  static async a(o) {⏎ await this.exec(´git clone §{o}´) }
    command  a: function (o) {⏎ exec('x ' + o) },
    command  function a(o) { var c = o.map(function (x) { return '-f ' + x }).join(' '); exec('foo ' + c) }
    command  function a(...o) { exec('foo ' + o.join(' ')) }
    code     function a(o, p) { return eval('o.' + p) }
    code     function a(s) { return eval('(' + s + ')') }
    code     function a(s) { return new Function('with(this){return ' + s + '}') }
    path     http.createServer(function (request, response) { var uri = url.parse(request.url).pathname, f = path.join(process.cwd(), unescape(uri)); fs.stat(f, function (e, s) { if (s.isDirectory()) f += '/index.html'; fs.readFile(f, function () {}) }) })
    path     function h(req, res) { var p = req.url === '/' ? '/index.html' : req.url; fs.readFile(__dirname + p, cb) }
    path     function h(req, res) { var p = decodeURIComponent(req.url.split('?')[0]); if (p.indexOf('/api') === 0) return; fs.readFile(root + p, cb) }
    path     function h(req, res) { var p = req.url; if (p.slice(-1) === '/') p += 'index.html'; if (path.extname(p) === '.js') t = 1; fs.readFile(root + p, cb) }
    path     function h(req, res) { var p = path.normalize(req.url); if (p === '/favicon.ico') { return res.end() } fs.createReadStream(root + p) }
    path     async function x(zip) { for (const entry of zip.getEntries()) fs.writeFileSync(path.join(d, entry.entryName), 1) }
    sql      app.get('/', function (req, res) { connection.query("SELECT * FROM a WHERE id=" + req.params.id, function (e, r) { res.send(r) }) })
    xss      app.get('/', (req, res) => { let h = '<ul>'; for (const a of req.query.a) h += ´<li>§{a}</li>´; res.send(h) })
    -        app.get('/', (req, res) => { db.get('SELECT * FROM a WHERE id=?', [req.params.id], (e, row) => res.send('<b>' + row.n)) })
    ~        app.get('/', async (req, res) => { const r = await svc.get(req.params.id); res.send(r) })
    -        app.get('/', (req, res) => { const n = Number.parseInt(req.query.n) || 1; res.send(´<b>§{n}´) })
    -        app.get('/', (req, res) => { const d = req.query.d === 'desc' ? 'DESC' : 'ASC'; db.query('SELECT a FROM t ORDER BY a ' + d) })
    -        app.get('/', (req, res) => { const { id } = req.params; if (isNaN(id)) return; db.query('SELECT a FROM t WHERE id = ' + id) })
    -        app.get('/', (req, res) => { const { id } = req.params; if (!Number.isInteger(Number(id))) return; db.query('SELECT a FROM t WHERE id = ' + id) })
    -        app.get('/', (req, res) => { const c = COLS.find((c) => c === req.query.c); db.query('SELECT a FROM t ORDER BY ' + c) })
    -        app.get('/', (req, res) => { const cs = req.query.c.filter((c) => COLS.includes(c)); db.query('SELECT a FROM t ORDER BY ' + cs.join()) })
    -        app.get('/', (req, res) => { const f = path.resolve(R, req.query.f); if (path.relative(R, f).startsWith('..')) return; fs.readFile(f) })
    -        app.get('/', (req, res) => { if (typeof req.body.n !== 'string') return; U.findOne({ n: req.body.n }) })
    -        app.get('/', (req, res) => { const ids = req.body.ids.map(Number); db.query(´SELECT a FROM t WHERE id IN (§{ids.join(',')})´) })
    -        app.get('/', (req, res) => { const ps = req.body.ids.map((_, i) => ´§§{i + 1}´); db.query(´SELECT a FROM t WHERE id IN (§{ps.join(',')})´) })
    -        app.get('/', (req, res) => { const v = []; let s = 'SELECT a FROM t WHERE 1'; v.push(req.query.a); s += ´ AND a = §§{v.length}´; db.query(s, v) })
  `,
  );
});

describe('Python as libraries and small servers write it', () => {
  cases(
    'a.py',
    (code) => code,
    String.raw`
    sql      def f(self, n):⏎ with self.conn as c:⏎  c.execute('''SELECT * FROM a WHERE n LIKE '%{}%' '''.format(n))
    sql      def f(n):⏎ c.execute("SELECT * FROM a WHERE n LIKE '%%%s%%'" % n)
    sql      def f(n):⏎ c.execute("select * from a where n=\"" + n + "\"")
    sql      def f(n):⏎ c.execute('select * from a where n=\'' + n + '\'')
    sql      def f(n):⏎ c.execute("select * from a where n=%(n)s" % {'n': n})
    sql      def f(n):⏎ c.execute("insert into a values (now(), {}, 1)".format(n))
    sql      def f(n):⏎ c.execute("insert into a (x) values (lower('a'), " + n + ")")
    sql      def f(n):⏎ c.execute("select * from a where n in (%s)" % ",".join(n))
    sql      def f(n):⏎ c.execute("select * from a where n in {}".format(tuple(n)))
    sql      def f(n):⏎ c.execute("call foo('a', '{}')".format(n))
    sql      def f(n):⏎ c.execute("select * from a where n = {0.name}".format(n))
    sql      def f(n):⏎ q = "select * from a"⏎ if n: q += " where n = '%s'" % n⏎ return run(q)
    sql      def f(m):⏎ c.execute("select * from a where n = '%s'" % m.getName())
    sql      def f(user, n):⏎ c.execute("select * from a where n = '%s'" % user)
    sql      async def f(ctx, n):⏎ await pool.fetch(f"select * from a where n = {n}")
    sql      def f():⏎ d = json.loads(request.data)⏎ c.execute("select * from a where n = %s" % d['n'])
    sql      def f():⏎ n = input()⏎ c.execute("select * from a where n = '%s'" % n)
    sql      def f(self):⏎ a = parser.parse_args()⏎ c.execute("select * from a where n = '%s'" % a['n'])
    sql      def f(**kw):⏎ c.execute("select * from a where n = '%s'" % kw.get('n'))
    sql      def f(n):⏎ c.execute("select * from a where n = '%s'" % re.sub(' ', '', n))
    sql      def f(n):⏎ c.execute("select * from a where n = '%s'" % n.replace(' ', ''))
    command  def f(n):⏎ subprocess.call("a " + n, shell=True)
    command  def f(n):⏎ subprocess.Popen(" ".join(["a", n]), shell=True)
    command  def f(self, n):⏎ self._run_ssh('showhost %s' % n)
    command  def f(self, n):⏎ utils.execute('rm -rf %s' % n, shell=True)
    command  def f(n):⏎ ssh.exec_command("a %s" % n)
    -        def f(n):⏎ c.execute("select * from a where n = ?", (n,))
    -        def f():⏎ p = os.path.realpath(os.path.join(R, request.args['f']))⏎ if os.path.commonpath([R, p]) != R: abort(404)⏎ open(p)
    -        def f():⏎ try: n = int(request.args['n'])⏎ except ValueError: n = 1⏎ os.system(f"a {n}")
    -        def f():⏎ match request.args['s']:⏎  case "a" | "b": s = request.args['s']⏎  case _: s = "a"⏎ os.system(f"a {s}")
    -        def f():⏎ s = request.args['s']⏎ c.execute(sql.SQL("select a from t order by {}").format(sql.Identifier(s)))
  `,
  );
});

describe('Go as libraries and small servers write it', () => {
  cases(
    'a.go',
    (code) => `package a\n${code}`,
    String.raw`
    path     func U(r io.Reader, d string) { t := tar.NewReader(r); for { h, err := t.Next(); if err != nil { return }; p := filepath.Join(d, h.Name); switch h.Typeflag { case tar.TypeDir: continue; default: os.Create(p) } } }
    path     func u(f *zip.File, d string) { os.Create(filepath.Join(d, f.Name)) }
    path     func u(t *tar.Reader, d string) { header, _ := t.Next(); os.Create(d + "/" + header.Name) }
    path     func u(c *gin.Context) { c.File("./a/" + c.Param("n")) }
    path     func u(ctx *gin.Context) { var q Q; ctx.ShouldBindJSON(&q); os.Remove(q.Path) }
    ssrf     func u(w http.ResponseWriter, r *http.Request) { http.Get(r.URL.Query().Get("u")) }
    sql      func (s *S) Find(n string) { s.db.Where(fmt.Sprintf("name = '%s'", n)).Find(&u) }
    command  func Run(n string) { c := fmt.Sprintf("a %s", n); exec.Command("sh", []string{"-c", c}...) }
    -        func u(w http.ResponseWriter, r *http.Request) { if !allowed[r.FormValue("a")] { return }; os.Open(r.FormValue("a")) }
    -        func u(w http.ResponseWriter, r *http.Request) { u, _ := url.Parse(r.FormValue("a")); if u.Hostname() != "a.example" { return }; http.Get(u.String()) }
  `,
  );
});
