import { describe, expect, test } from 'vitest';
import { loadSubject } from '../../src/input/load.ts';
import { applyRules } from '../../src/rules/registry.ts';
import { scratch, writeFiles } from '../support/workspace.ts';

/** What the rules say of the first file of a project: a finding's description, "?" for a lead, or "-". */
async function resultIn(files) {
  const subject = await loadSubject({ kind: 'paths', paths: [Object.keys(files)[0]] }, writeFiles(scratch(), files));
  const results = await applyRules(subject.files[0], subject.config, subject.revision);
  const [finding] = results.flatMap(({ findings }) => findings);
  return finding?.description ?? (results.some(({ leads }) => leads.length > 0) ? '?' : '-');
}

describe("a function's parameter", () => {
  const users = { 'users.py': `def find(db, name):\n  db.execute("SELECT a FROM t WHERE n = '%s'" % name)\n` };
  const view = (call) => `import users, service\ndef view(request):\n  ${call}\n`;

  test.each([
    ['no one calls it', { 'other.py': 'x = 1\n' }, 'a parameter that other code supplies'],
    ['only tests call it', { 'tests/test_a.py': 'users.find(db, "a")\n' }, 'a parameter that other code supplies'],
    ['it is only imported', { '__init__.py': 'from .users import find\n' }, 'a parameter that other code supplies'],
    ['only a string names it', { 'a.py': 'x = "users.find(db)"\n' }, 'a parameter that other code supplies'],
    ['a view passes request data', { 'v.py': view('users.find(db, request.GET["n"])') }, 'request data from v.py:3'],
    ['a view passes it by name', { 'v.py': view('users.find(name=request.GET["n"], db=db)') }, 'from v.py:3'],
    [
      'a service passes it on',
      {
        'service.py': 'import users\ndef look_up(n):\n  users.find(db, n)\n',
        'v.py': view('service.look_up(request.GET["n"])'),
      },
      'request data from v.py:3',
    ],
  ])('is a finding when %s', async (_, others, said) => {
    expect(await resultIn({ ...users, ...others })).toContain(said);
  });

  test.each([
    'users.find(db, "admin")',
    'users.find(db, int(request.GET["n"]))',
    'users.find(request.GET["n"], "admin")',
    'users.find(db, "a"); index.find(db, request.GET["n"])',
  ])('is a lead when the project calls it as %s', async (call) => {
    expect(await resultIn({ ...users, 'v.py': view(call) })).toBe('?');
  });

  test('is a lead among the old code of a large project, and so is an archive', async () => {
    const others = Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`m${n}.py`, 'x = 1\n']));
    expect(await resultIn({ ...users, ...others })).toBe('?');
    expect(await resultIn({ 'a.py': 'def f(tar): tar.extractall(OUT)\n', ...others })).toBe('?');
    const files = { 'files.py': 'def read_report(n): return open("/srv/" + n)' };
    expect(await resultIn({ ...files, ...others, 'v.py': view('read_report(request.GET["n"])') })).toBe('?');
    expect(await resultIn({ ...users, ...others, 'v.py': view('users.find(db, request.GET["n"])') })).toContain('v.py');
  });

  test.each([
    ['files.py', 'def read_report(n): return open("/srv/" + n)', 'read_report'],
    ['net.py', 'def fetch_preview(url): return requests.get(url)', 'fetch_preview'],
    ['cart.py', 'def load_cart(raw): return pickle.loads(raw)', 'load_cart'],
    ['tools.py', 'def run_tool(line): return os.system(line)', 'run_tool'],
  ])('of a wrapper in %s is a finding only with request data', async (path, code, name) => {
    expect(await resultIn({ [path]: code, 'v.py': view(`${name}(request.GET["n"])`) })).toContain('from v.py:3');
    expect(await resultIn({ [path]: code, 'v.py': view(`${name}("fixed")`) })).toBe('?');
    expect(await resultIn({ [path]: code })).toBe('?');
  });

  test('that is a whole statement is a lead, as in a console', async () => {
    const console = { 'console.py': 'def run_sql(sql): conn.execute(sql)' };
    expect(await resultIn({ ...console, 'v.py': view('run_sql(request.POST["text"])') })).toBe('?');
  });

  test('of a plain function with a name of one word is followed', async () => {
    const library = `<?php function lookup($n) { return mysql_query("SELECT a FROM t WHERE n = '$n'"); }`;
    expect(await resultIn({ 'lib.php': library, 'index.php': "<?php lookup($_GET['n']);" })).toContain('index.php:1');
  });

  test('is a lead in a script that calls it itself', async () => {
    const script = "export const ls = (d) => exec('ls ' + d);\nls('build');\n";
    expect(await resultIn({ 'release.js': script, 'app.js': 'run();\n' })).toBe('?');
  });
});

describe('unescaped output in a template', () => {
  test.each([
    ['a.html', '{{ request.args.q | safe }}', '{{ post.body|safe }}', '{{ request.args.q }}'],
    [
      'a.html',
      '{% autoescape off %}{{ request.GET.q }}{% endautoescape %}',
      '{% autoescape false %}{{ a }}',
      '{# {{ a|safe }} #}',
    ],
    ['a.twig', "{{ app.request.get('q')|raw }}", '{{ a|raw }}', '{{ a|json_encode|raw }}'],
    ['a.html', '{{ request.args.json|safe }}', '{{ form.cleaned_data.bio|safe }}', '{{ a|tojson|safe }}'],
    ['a.ejs', '<%- req.query.clean %>', '<%- unescape(req.query.q) %>', '<%- JSON.stringify(a) %>'],
    ['a.html.erb', '<%= raw params[:json] %>', '<%= raw JSON.parse(a) %>', '<%= raw params[:q].to_json %>'],
    ['a.html.erb', '<%= raw params[:q] %>', '<%= @post.body.html_safe %>', '<%= params[:q] %>'],
    ['a.html.erb', '<%= params[:q].html_safe %>', '<%== a %>', '<%= raw sanitize(params[:q]) %>'],
    ['a.ejs', '<%- req.query.q %>', '<%- a %>', "<%- include('head') %><%= req.query.q %>"],
    ['a.html.haml', '%p!= params[:q]', '%p= raw a', '%p= params[:q]\n- if a != b'],
    ['a.html.slim', 'p == params[:q]', '== a', 'p = params[:q]\n- if a == b'],
    ['a.hbs', '{{{ req.query.q }}}', '{{{ a }}}', '{{ req.query.q }}'],
    ['a.pug', 'p!= req.query.q', 'p Hello !{a}', 'p= req.query.q\nif a != b\n  p'],
    ['a.blade.php', "{!! request('q') !!}", '{!! $a !!}', '{!! csrf_field() !!}{!! nl2br(e($a)) !!}'],
    ['a.php', "<?= $_GET['q'] ?>", "<?= $post['body'] ?>", '<?= htmlspecialchars($a) ?>'],
    ['a.jsp', '<p>${param.q}</p>', '<%= name %>', '<c:out value="${param.q}"/>'],
    [
      'a.jsp',
      '<%= request.getParameter("q") %>',
      '<c:out value="${a}" escapeXml="false"/>',
      '${fn:escapeXml(param.q)}',
    ],
    ['a.html', '<p th:utext="${param.q}">', '<p th:utext="${a}">', '<p th:text="${param.q}">'],
    ['a.cshtml', '@Html.Raw(Context.Request.Query["q"])', '@Html.Raw(Model.A)', '@Html.Raw(Json.Serialize(a))'],
    ['a.vue', '<p v-html="$route.query.q">', '<p v-html="a">', '<p v-html="DOMPurify.sanitize(a)">'],
    ['a.ejs', '<%- req.query.q %>', '<%- JSON.stringify(req.query.q) %>', '<%- JSON.stringify(page) %>'],
    ['a.svelte', "{@html $page.url.searchParams.get('q')}", '{@html a}', '{a}'],
    [
      'a.jsx',
      '<p dangerouslySetInnerHTML={{ __html: location.hash }} />',
      '<p dangerouslySetInnerHTML={{ __html: a }} />',
      '<p>{a}</p>',
    ],
  ])('%s: %s', async (path, finding, lead, quiet) => {
    expect(await resultIn({ [path]: finding })).toContain('runs as script');
    expect(await resultIn({ [path]: lead })).toBe('?');
    expect(await resultIn({ [path]: quiet })).toBe('-');
  });

  test.each([
    [
      'templates/find.html',
      '{{ q|safe }}',
      'v.py',
      'def v(): return render_template("find.html", q=request.args["q"])',
    ],
    [
      't/shop/find.html',
      '{{ q|safe }}',
      'v.py',
      'def v(request): return render(request, "shop/find.html", {"q": request.GET["q"]})',
    ],
    [
      'views/find.ejs',
      '<%- out.q %>',
      'v.js',
      "app.get('/', (req, res) => res.render('find', { out: { q: req.query.q } }))",
    ],
    [
      'views/shop/find.blade.php',
      '{!! $q !!}',
      'v.php',
      "<?php return view('shop.find', ['q' => $request->input('q')]);",
    ],
    ['views/find.blade.php', '{!! $q !!}', 'v.php', "<?php $q = $_GET['q']; return view('find', compact('q'));"],
    [
      'app/views/shop/find.html.erb',
      '<%= raw @q %>',
      'app/controllers/shop_controller.rb',
      'def find; @q = params[:q]; end',
    ],
    [
      'templates/find.html',
      '<p th:utext="${q}">',
      'V.java',
      'class V { @GetMapping String f(String q, Model m) { m.addAttribute("q", q); return "find"; } }',
    ],
  ])('%s is a finding when it is rendered with request data', async (path, template, other, code) => {
    expect(await resultIn({ [path]: template, [other]: code })).toContain(`request data from ${other}:1`);
  });

  test.each([
    'render_template("find.html", q=escape(request.args["q"]))',
    'render_template("find.html", q="a", other=request.args["q"])',
    'render_template("refind.html", q=request.args["q"], page="x/find")',
    'render_template("find.html", q=markdown(request.args["q"]))',
  ])('is a lead when it is rendered as %s', async (call) => {
    expect(await resultIn({ 'templates/find.html': '{{ q|safe }}', 'v.py': `def v(): return ${call}` })).toBe('?');
  });

  test("is a lead when only another of a controller's actions sets it from the request", async () => {
    const actions = 'def find; @q = "a"; end\ndef other; @q = params[:q]; end';
    const files = { 'app/views/shop/find.erb': '<%= raw @q %>', 'app/controllers/shop_controller.rb': actions };
    expect(await resultIn(files)).toBe('?');
  });

  test('gives a lead for each, however many', async () => {
    const root = writeFiles(scratch(), { 'a.html': '{{ a|safe }}\n'.repeat(12) });
    const { files, config } = await loadSubject({ kind: 'paths', paths: ['a.html'] }, root);
    expect((await applyRules(files[0], config)).flatMap(({ leads }) => leads)).toHaveLength(12);
  });

  test('is a lead in a JSP fragment whose parameters its page sets', async () => {
    const page = '<c:import url="part.jsp"><c:param name="q" value="a"/></c:import>';
    expect(await resultIn({ 'part.jsp': '<p>${param.q}</p>', 'page.jsp': page })).toBe('?');
  });
});
