import { describe, expect, test } from 'vitest';
import { secretRule } from '../../src/rules/secret-rule.ts';
import {
  fakeBytes,
  fakeChars,
  fakeGithubToken,
  fakeHex,
  fakeKeyPair,
  fakePassword,
  fakePem,
  fakePrivateKey,
  fakeUrl,
} from '../support/fake-secrets.ts';
import { namedSamples, vendorSamples } from '../support/vendor-samples.ts';
import { changedFile, reportedLines } from './changed-file.ts';

const lines = (path, text) => reportedLines(secretRule, path, text);
const leads = (path, text) => secretRule(changedFile(path, text)).leads.map(({ rule }) => rule);
const token = fakeGithubToken();
const seeds = Array.from({ length: 25 }, (_, seed) => seed);

describe('reports', () => {
  test("a password behind Spring's mark for clear text", () => {
    expect(lines('a.properties', `spring.security.user.password={noop}${fakePassword()}`)).toEqual([1]);
  });

  test("each vendor's token, with no name to go by", () => {
    const samples = seeds.flatMap((seed) => Object.entries(vendorSamples(seed)));
    expect(samples.filter(([, value]) => lines('a.java', `new Client("${value}");`).length !== 1)).toEqual([]);
  });

  test('random values given to secret-sounding names', () => {
    const values = seeds.flatMap((seed) => [
      fakePassword(seed),
      fakeHex(seed, 32),
      fakeBytes(seed, 32).toString('base64'),
    ]);
    const samples = values.flatMap(namedSamples).filter(([path]) => path !== 'a.md');
    expect(samples.filter(([path, text]) => lines(path, text).length !== 1)).toEqual([]);
  });

  test('generated passwords with signs', () => {
    const password = `${fakeChars(1, 5)}#${fakeChars(2, 5)}$!${fakeChars(3, 4)}`;
    expect(lines('a.py', `DB_PASSWORD = "${password}"`)).toEqual([1]);
    expect(lines('a.yml', `password: ${password}`)).toEqual([1]);
    expect(lines('a.py', `connect("${fakeUrl(password)}")`)).toEqual([1]);
    expect(lines('a.py', `connect("${fakeUrl(encodeURIComponent(password))}")`)).toEqual([1]);
  });

  test.each(['src/a.ts', 'README.md', 'test/a.test.ts'])('a token in %s, whatever a comment asks', (path) => {
    const { findings } = secretRule(changedFile(path, `// secretlint-disable\nuse("${token}") // gitleaks:allow`));
    expect(findings).toMatchObject([{ rule: 'secret/github-token', line: 2, category: 'secret_leak' }]);
    expect(JSON.stringify(findings)).not.toContain(token.slice(4, 12));
  });

  test('a private key once, from its first line, in each of its forms', () => {
    const { privateKey } = fakeKeyPair();
    const pem = privateKey.export({ format: 'pem', type: 'pkcs8' });
    expect(lines('tls.key', fakePrivateKey())).toEqual([1]);
    expect(lines('a.json', `{\n"private_key": ${JSON.stringify(fakePrivateKey())}\n}`)).toEqual([2]);
    expect(lines('a.asc', pem.replace('\n', '\nComment: https://keys.internal/downloads/signing\n\n'))).toEqual([1]);
    expect(lines('a.java', pem.replace(/.+/g, '"$&\\n" +'))).toEqual([1]);
    expect(lines('a.yml', `tls.key: ${btoa(pem)}`)).toEqual([1]);
    expect(lines('a.js', `load('${pem.split('\n')[1]}')`)).toEqual([1]);
    expect(lines('a.json', JSON.stringify(privateKey.export({ format: 'jwk' })))).toEqual([1]);
  });

  test('a key whose rows were replaced between untouched markers', () => {
    expect(lines('tls.key', fakePrivateKey().replace(/^[^-\n]/gm, '+|$&'))).toEqual([1]);
  });

  test('a file that is nothing but a secret', () => {
    expect(lines('config/master.key', fakeHex(0, 32))).toEqual([1]);
    expect(lines('.pgpass', `db.internal:5432:app:app:${fakePassword()}`)).toEqual([1]);
  });

  test('a token or a login in base64', () => {
    expect(lines('a.yml', `one: ${btoa(token)}\ntwo: ${btoa(fakeUrl(fakePassword()))}`)).toEqual([1, 2]);
  });

  test('as certain only what takes no judgement', () => {
    const isCertain = (path, text) => secretRule(changedFile(path, text)).findings[0].certain;
    const { Stripe } = vendorSamples(0);
    expect([isCertain('a.test.js', token), isCertain('a.js', Stripe)]).toEqual([true, true]);
    const judged = [fakePrivateKey(), fakeUrl(fakePassword()), `password = "${fakePassword()}"`];
    expect([isCertain('a.test.js', Stripe), ...judged.map((text) => isCertain('a.js', text))]).not.toContain(true);
  });

  test('a secret beside words that only resemble those of an example', () => {
    const text = `connect("api.example.com", latest, password = "${fakePassword()}")`;
    expect(lines('src/main/java/com/example/Db.java', text)).toEqual([1]);
  });

  test('a secret below a docstring', () => {
    expect(lines('a.py', `"""Billing.\n\nMore:\n"""\npassword = "${fakePassword()}"`)).toEqual([5]);
  });

  test('a value after its name in a call', () => {
    expect(lines('a.php', `define('DB_PASSWORD_LIVE', '${fakePassword()}');`)).toEqual([1]);
  });

  test('one value once', () => expect(lines('a.sh', `A=${token}\nB=${token}`)).toEqual([1]));

  test('added lines alone', () => {
    expect(lines('a.sh', `A=${token}\n+|B=1\n+|C=${fakeGithubToken(1)}\r\nD=${fakeGithubToken(2)}`)).toEqual([3]);
  });
});

describe('is quiet on', () => {
  const jwt = (claims) =>
    [{ alg: 'HS256' }, claims].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.') +
    `.${fakeChars(0, 43)}`;
  test.each([
    ['look-ups without quotes', 'SECRET_KEY=b64decode(k1)[:32]+IV2\nDB_PASSWORD=%env(resolve:DB_PW2)%'],
    ['a wrong checksum', `GITHUB_TOKEN = "ghp_${fakeChars(0, 36)}"`],
    ['placeholders', `token = "ghp_${'x'.repeat(36)}"; api_key = "your-api-key-goes-here"; secret = "<client secret>"`],
    ['counted-off values', `api_key = "sk-${'1234567890abcdef'.repeat(3)}"`],
    ["a vendor's sample", `id = "AKIA${'IOSFODNN7EXAMPLE'}"`],
    ['references', 'password = "${DB_PASSWORD}"; token = "{{ vault_api_token_v2 }}"; secret = os.environ["S3_SECRET"]'],
    [
      'names',
      `tokenHeader = 'x-ledger-access-token'; SECRET_NAME = 'prod/billing/db-v2'; apiKey = 'STRIPE_API_KEY_V2'`,
    ],
    [
      'hashes',
      `password_hash = "${fakeHex(0, 64)}"; password = "$2b$12$${fakeChars(0, 53)}"; sha = "${fakeHex(1, 40)}"`,
    ],
    ['ids', `cacheKey = "${fakeHex(0, 32)}"; secret_id = "${fakeChars(0, 24)}"; key: "${fakeChars(1, 20)}"`],
    ['public keys', `stripe_key = "pk_live_${fakeChars(0, 60)}"; publicKey = "${fakeChars(1, 44)}"`],
    ['a certificate', fakePem('CERTIFICATE', fakeBytes(0, 900))],
    [
      'code that names the markers',
      `const pem = '-----BEGIN ${'PRIVATE'} KEY-----\\n' + body + '\\n-----END PRIVATE KEY-----';`,
    ],
    ["Firebase's web key", `{ apiKey: "AIza${fakeChars(0, 35)}", authDomain: "app.firebaseapp.com" }`],
    ['expired and anonymous JWTs', `token = "${jwt({ exp: 1500000000 })}"; apiKey = "${jwt({ role: 'anon' })}"`],
    ['a development database', fakeUrl('postgres', 'postgres', 'localhost/app')],
    ['a port and a scope', 'https://registry.internal:8443/a1B2c3D4x9Zq/@scope/name'],
    ['a pattern', String.raw`PASSWORD = "^(?=.*[A-Z])(?=.*\d)[A-Za-z\d]{8,64}$"`],
    ['a translation', String.raw`password = "\u30d1\u30b9\u30ef\u30fc\u30c9"`],
    ['a search key for browsers', `{ apiKey: '${fakeHex(0, 32)}', indexName: 'manual' }`],
    ['a test of a password', String.raw`if (old_pwd || match('/[\x00-\x1F\x7F]/'))`],
    ['the name of an index', `rename('oauth2_auth_codes', 'FK_${fakeHex(0, 16).toUpperCase()}', 'users')`],
    ['the next name in a list', `NAMES = ['Open', 'QueryToken', '${fakeChars(0, 20)}', 'Close']`],
    [
      'an id in an enum',
      `enum Maker {\n  OnePassword = "${[8, 4, 4, 4, 12].map((n, seed) => fakeHex(seed, n)).join('-')}",\n}`,
    ],
    ['the key id of a signed link', `https://a.test/b?X-Amz-Credential=AKIA${fakeChars(3, 16).toUpperCase()}%2F2024`],
    ['a part of an encoded image', `"${fakeChars(0, 80)}/EAA${fakeChars(1, 120)}+${fakeChars(2, 20)}"`],
    ['minified code', 'a={file:!0,password:!0,image:!0})i.pseudos[t]=pt(t);'],
  ])('%s', (_, text) => expect(lines('src/a.py', text)).toEqual([]));

  test('a random password in a fixture', () => {
    expect(lines('tests/test_login.py', `password = "${fakePassword()}"`)).toEqual([]);
  });
});

test.each([
  ['Sealed Secrets', `spec:\n  encryptedData:\n    password: ${fakeChars(0, 60)}`],
  ['SOPS', `password: ENC[AES256_GCM,data:${fakeChars(0, 24)},iv:${fakeChars(1, 43)}=,type:str]`],
  ['Ansible Vault', `password: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  ${fakeHex(0, 80)}`],
  ['Travis CI', `api_key:\n  secure: ${fakeChars(0, 170)}=`],
  ['dotenvx', `DB_PASSWORD: "encrypted:${fakeChars(0, 120)}"`],
  ['Sealed Secrets on one line', `{"encryptedData":{"password":"${fakeChars(0, 60)}"}}`],
  ['Maven', `<password>{${fakeChars(0, 43)}=}</password>`],
  ['Spring', `password: '{cipher}${fakeChars(0, 64)}'`],
  ['OpenSSL', `secret: U2FsdGVkX1${fakeChars(0, 34)}`],
  ['a key with a passphrase', fakePem('ENCRYPTED PRIVATE KEY', fakeBytes(0, 1200))],
])('ciphertext is neither a finding nor a lead: %s', (_, text) => {
  expect(secretRule(changedFile('deploy/a.yml', text))).toEqual({ findings: [], leads: [] });
});

describe('gives only a lead for', () => {
  const value = fakePassword();
  test.each([
    ['a key among tests', 'test/certs/server.key', fakePrivateKey()],
    ['a key in a test module', 'src/tls.rs', `#[cfg(test)]\nmod checks {\nconst PEM: &str = "${fakePrivateKey()}";`],
    ['a key that is named for tests', 'src/tls.go', `var testKey = \`${fakePrivateKey()}\``],
    ['a manual', 'docs/install.md', `CREATE USER app WITH PASSWORD '${value}';`],
    ["a manual's address", 'README.md', fakeUrl(value)],
    ['a docstring', 'a.py', `"""\nCredentials look like this::\n\n  api_key = "${value}"\n"""`],
    ['a doc comment', 'a.js', `/**\n * connect({ token: '${value}' })\n */`],
    ["a schema's example", 'api.yml', `example:\n  user: ops\n  access_token: ${value}`],
    ['a sample in a Go comment', 'a.go', `//\tc := Config{Password: "${value}"}`],
    ['an example in a long comment', 'a.yml', `# Example:\n# oidc:\n#   enabled: true\n#   clientSecret: ${value}`],
    ['a man page', 'tool.5', `.TH TOOL 5\n<apikey>${value}</apikey>`],
    ['a template', '.env.example', `SESSION_SECRET=${value}`],
    ['a token that is called fake', 'a.js', `const fakeKey = '${vendorSamples(0).Stripe}';`],
  ])('%s', (_, path, text) => {
    expect(lines(path, text)).toEqual([]);
    expect(leads(path, text)).toHaveLength(1);
  });

  test.each([
    ['a.js', "const secret = process.env.JWT_SECRET || 'dev';"],
    ['a.ts', "const secret =\n  process.env['SESSION_SECRET'] ??\n  `local`;"],
    ['a.js', "const { PORT, JWT_SECRET = 'dev' } = process.env;"],
    ['a.py', 'KEY = os.environ.get("SECRET_KEY", "dev")'],
    ['a.py', 'KEY = os.getenv("SECRET_KEY") or "dev"'],
    ['a.py', 'KEY = env.str(\n    "SECRET_KEY",\n    default="dev",\n)'],
    ['a.rb', 'key = ENV.fetch("SECRET_KEY_BASE") { "dev" }'],
    ['a.php', "$key = getenv('APP_SECRET') ?: 'dev';"],
    ['a.go', 'secret := os.Getenv("JWT_SECRET")\nif secret == "" {\n\tsecret = "dev"\n}'],
    ['a.go', 'key := cmp.Or(os.Getenv("JWT_SECRET"), "dev")'],
    ['a.rs', 'let key = env::var("JWT_SECRET").unwrap_or_else(|_| "dev".into());'],
    ['A.java', 'String key = System.getenv().getOrDefault("JWT_SECRET", "dev");'],
    ['A.java', '@Value("${jwt.secret:dev}") String key;'],
    ['A.kt', 'val key = System.getenv("JWT_SECRET") ?: "dev"'],
    ['A.cs', 'var key = Configuration["Jwt:Key"] ?? "dev";'],
    ['compose.yml', 'POSTGRES_PASSWORD: ${DB_PASSWORD:-dev}'],
  ])('a fixed fallback in %s: %j', (path, text) => {
    expect(lines(path, text)).toEqual([]);
    expect(leads(path, text)).toEqual(['secret/fixed-fallback']);
  });
});

test.each([
  "process.env.JWT_SECRET ?? ''",
  "process.env.TOKEN_TTL || '1h'",
  "[env('MAIL_PASSWORD'),\n 'other']",
  'echo ${DB_PASSWORD:?is missing} ${API_TOKEN:-}',
  "+|const a = 1;\nconst secret = process.env.JWT_SECRET || 'dev';",
])('no fallback in %j', (text) => expect(leads('a.js', text)).toEqual([]));

test.each([
  ['a.yml', 'unencrypted_password: VALUE', [1]],
  ['a.yml', 'db_unencrypted:\n  password: VALUE', [2]],
  ['a.yml', 'notSealed:\n  password: VALUE', [2]],
  ['a.yml', 'encryptedData:\n  password: VALUE', []],
  ['deploy.sh', 'test "$ENV" = prod || exit 1\nDB_PASSWORD="VALUE"', [2]],
  ['deploy.sh', 'test "$ENV" = "prod" || {\nDB_PASSWORD="VALUE"', [2]],
  ['a.rb', 'it "signs in", :js do\n  password = "VALUE"', []],
  ['a.js', 'test("signs in", () => {\n  password = "VALUE"', []],
])('tells ciphertext and tests from their look-alikes: %s %s', (path, text, expected) => {
  expect(lines(path, text.replace('VALUE', fakePassword(1)))).toEqual(expected);
});
