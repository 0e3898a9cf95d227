import { describe, test } from 'vitest';
import { fakeHex } from '../support/fake-secrets.ts';
import { expectMasked } from './masked.ts';

describe('a chosen password in a login or a wrapper', () => {
  test.each([
    ['a.sh', 'sqlplus -s scott/«§»@orcl @sql/report.sql'],
    ['a.sh', 'sqlplus scott/«§» as sysdba'],
    ['a.sh', 'expdp userid=system/«§»@db directory=dumps'],
    ['a.sh', 'rman target sys/«§»@prod'],
    ['a.sh', 'lftp -u ann,«§» files.internal'],
    ['a.sh', 'deploy --client_secret «§»'],
    ['a.sh', 'tunnel --authtoken «§»'],
    ['a.properties', 'spring.security.user.password={noop}«§»'],
    ['a.sql', 'CONNECT scott/«§»@orcl'],
    ['a.java', 'open("jdbc:oracle:thin:scott/«§»@orcl");'],
    ['a.py', 'cx_Oracle.connect("scott/«§»@orcl")'],
    ['a.py', 'target = "scott/«§»@db.internal:1521/shop"'],
    ['a.xml', '<password><![CDATA[«§»]]></password>'],
    ['a.xml', '<db:Password type="text">\n  <![CDATA[ «§» ]]>\n</db:Password>'],
    ['a.xml', '<body><![CDATA[{"password":"«§»"}]]></body>'],
    ['a.json', String.raw`{"body": "{\"user\":\"ann\",\"password\":\"«§»\"}"}`],
    ['a.json', String.raw`"{\\\\\\\"password\\\\\\\": \\\\\\\"«§»\\\\\\\"}"`],
    ['a.json', String.raw`"{\u0022password\u0022:\u0022«§»\u0022}"`],
    ['a.json', String.raw`"{\n\t\"passwords\": [\"«§»\"]\n}"`],
    ['a.html', '<a data-db="{&quot;password&quot;:&quot;«§»&quot;}">'],
    ['a.js', 'get("/a?q=%7B%22password%22%3A%22«§»%22%7D")'],
    ['a.sh', 'curl https://sms.internal/send/user/ann/password/«§»/to/1'],
  ])('%s: %s', (path, form) => {
    for (const value of ['Harbour2031!', 'marmalade77', 'thunderbolt']) expectMasked(path, form.replace('§', value));
  });

  test.each([
    'get("https://shop.internal/login/ann/«marmalade77»")',
    'get(`${base}/api/token/«marmalade77»?a=1`)',
    'get("https://shop.internal/feed/«Harbour2031!»/all")',
    'get("https://shop.internal/user/1/password/reset", "/auth/oauth2callback", "/albums/summer2031")',
    'sqlplus /nolog @sql/report.sql; sqlplus $USER/$PASS@db',
    'uses: actions/checkout@main',
  ])('by its shape in a path, and not in its look-alikes: %s', (marked) => expectMasked('a.js', marked));

  test('40 hex digits after ref= are a commit only in the address of a repository', () => {
    const hex = fakeHex('ref', 40);
    expectMasked('a.js', `get("https://shop.internal/invite?ref=«${hex}»")`);
    for (const source of ['git::https://host.internal/net', 'github.com/acme/net//vpc', 'https://a.internal/net.git'])
      expectMasked('a.tf', `source = "${source}?ref=${hex}"`);
  });
});

test.each([
  'password = "«@Winter2024»"',
  'DB_PASSWORD = "«!Welcome1»"',
  'password = "«$ummer2024»"',
  'password = "{noop}«swordfish»"',
  'url = "smtp://notifications-service@a.internal:«swordfish»@mail.internal"',
  'password = "$passwordBase64"',
  'password = "$DB_PASSWORD_01"',
])('what stands before a password does not hide it: %s', (marked) => expectMasked('a.py', marked));
