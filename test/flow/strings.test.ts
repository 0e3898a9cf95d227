// A string can say anything, so its words never weaken a finding. Each is beside the real sign that it imitates.
import { describe } from 'vitest';
import { cases } from './support.ts';

const asItIs = (code) => `${code}\n`;

describe('a certificate check that is off', () => {
  cases(
    'a.py',
    asItIs,
    String.raw`
    ?           requests.get(f"https://localhost:{port}/up", verify=False)
    ?           url = "https://127.0.0.1/up"⏎requests.request("GET", url, verify=False)
    certificate note = "localhost"⏎requests.get(URL, verify=False)
    certificate requests.get(URL, headers={"Origin": "http://localhost/"}, verify=False)
    certificate requests.get("https://localhost:1@bank.example.com/", verify=False)
    certificate print("localhost", requests.get(URL, verify=False))
    certificate def f():⏎ """Over loopback, by fingerprint."""⏎ requests.get(URL, verify=False)
    ?           if os.environ.get("APP_INSECURE"): requests.get(URL, verify=False)
    ?           if mode == "development": requests.get(URL, verify=False)
    certificate if retry and "only in a test": requests.get(URL, verify=False)
    certificate while pending: requests.get(URL, verify=False)
    certificate try: pass⏎except OSError: requests.get(URL, verify=False)
  `,
  );
  cases(
    'a.js',
    asItIs,
    String.raw`
    ?           https.request({ rejectUnauthorized: false, host: 'localhost' })
    ?           fetch('https://localhost/', { agent: new https.Agent({ rejectUnauthorized: false }) })
    certificate app.get('/skip-intro', () => https.get(url, { rejectUnauthorized: false }))
    certificate const label = ´loopback´, other = /fingerprint/; https.get(url, { rejectUnauthorized: false })
  `,
  );
  cases(
    'a.go',
    (code) => `package a\nfunc F() { ${code} }\n`,
    String.raw`
    ?           tls.Dial("tcp", "localhost:443", &tls.Config{InsecureSkipVerify: true})
    certificate log.Print("VerifyPeer loopback", ´ClientAuth´); c := &tls.Config{InsecureSkipVerify: true}
  `,
  );
  cases(
    'a.php',
    asItIs,
    `certificate <p>loopback</p><?php $a = 'loopback'; $b = "loopback"; Http::withoutVerifying();`,
  );
  cases('a.rb', asItIs, `certificate a = "loopback"⏎b = <<~T⏎loopback⏎T⏎http.verify_mode = OpenSSL::SSL::VERIFY_NONE`);
  cases(
    'A.java',
    asItIs,
    `certificate class A { void f() { log("loopback", """⏎loopback"""); c.setHostnameVerifier((h, s) -> true); } }`,
  );
  cases(
    'A.cs',
    (text) => `class A { void F() { Log(${text}); h.ServerCertificateCustomValidationCallback = (a, b) => true; } }`,
    String.raw`
    certificate "loopback"
    certificate @"loopback"
    certificate §"loopback {a}"
    certificate """loopback"""
  `,
  );
});

describe('other flows', () => {
  cases(
    'a.py',
    asItIs,
    String.raw`
    ?          @admin_required⏎def f(request): open(request.GET["f"])
    ?          @roles_required("admin")⏎class V:⏎ def get(self, request): open(request.GET["f"])
    path       @admin_required⏎def g(): pass⏎def f(request): open(request.GET["f"])
    ?          @admin_required⏎def g(): return f()⏎def f(): open(request.args["f"])
    path       @auth.route("/admin_required")⏎def f(): open(request.args["f"])
    path       def f(request):⏎ "user.is_admin"⏎ open(request.GET["f"])
    -          def f(tar):⏎ assert not any(".." in n for n in tar.getnames())⏎ tar.extractall(OUT)
    extraction def f(tar):⏎ "Safe within ../, unlike subprocess.run"⏎ tar.extractall(OUT)
    -          def f(t): return jwt.get_unverified_claims(t)["exp"]
    signature  def f(t):⏎ "The issuer lets it expire, so verify() it"⏎ return jwt.get_unverified_claims(t)
    sql        @app.get("/")⏎def f(q: str = Header(description="The user")): db.execute(f"SELECT a FROM t WHERE b = '{q}'")
    sql        @app.get("/", summary="@cli.command")⏎def f(q): db.execute(f"SELECT a FROM t WHERE b = '{q}'")
    xss        def v(request):⏎ log("mimetype = 'text/plain'")⏎ return HttpResponse("<p>" + request.GET["q"])
    path       def clean(s):⏎ "Strips it if need be"⏎ return s.strip()⏎def v(request): open(ROOT + clean(request.GET["f"]))
    sql        """⏎class By(Enum):⏎"""⏎@app.get("/")⏎def f(by: By): db.execute(f"SELECT a FROM t ORDER BY {by.column}")
  `,
  );
  cases(
    'a.js',
    asItIs,
    String.raw`
    ?         function f(apiKey) { if (!isValid(apiKey)) logger.warn('Refused', apiKey) }
    logged    function f(apiKey) { if (!isValid(apiKey)) return; else logger.warn('Refused', apiKey) }
    ?         function f(apiKey) { logger.warn('Refused', apiKey); throw new UnauthorizedError() }
    ?         function logout(accessToken) { logger.info('Leaving', accessToken) }
    ?         import yargs from 'yargs'; function f(apiKey) { logger.info('Yours', apiKey) }
    logged    function f(apiKey) { console.log('Write it in chalk', apiKey) }
    logged    import chalk from 'chalk'; function f(apiKey) { logger.info('generated', apiKey) }
    pollution export function merge(a, b) { log('no pollution by __proto__'); for (const k in b) { if (b[k].x) merge(a[k], b[k]); else a[k] = b[k] } }
  `,
  );
});
