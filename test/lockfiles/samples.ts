import { createHash } from 'node:crypto';

const hex = (seed) => createHash('sha256').update(seed).digest('hex');
const sri = (seed) => `sha512-${createHash('sha512').update(seed).digest('base64')}`;
const tarball = ({ name, version, host = 'registry.npmjs.org' }) => `https://${host}/${name}/-/${name}-${version}.tgz`;
const each = (packages, write, separator = '\n') => packages.map(write).join(separator);

/** Writes packages as each tool does. A package has a name and a version, `bytes` to seed its hash, and maybe a host. */
export const LOCKFILES = {
  'package-lock.json': (packages) => {
    const entries = packages.map((one) => [
      `node_modules/${one.name}`,
      { version: one.version, resolved: tarball(one), integrity: sri(one.bytes), license: 'MIT', ...one.extra },
    ]);
    return `${JSON.stringify({ name: 'app', lockfileVersion: 3, packages: Object.fromEntries(entries) }, null, 2)}\n`;
  },
  'pnpm-lock.yaml': (packages) =>
    `lockfileVersion: '9.0'\n\npackages:\n\n${each(
      packages,
      (one) =>
        `  ${one.name}@${one.version}:\n    resolution: {integrity: ${sri(one.bytes)}${one.host ? `, tarball: ${tarball(one)}` : ''}}\n    engines: {node: '>=18'}\n`,
    )}`,
  'yarn.lock': (packages) =>
    `# yarn lockfile v1\n\n${each(
      packages,
      (one) =>
        `${one.name}@^1.0.0, ${one.name}@^1.1.0:\n  version "${one.version}"\n  resolved "${tarball(one)}"\n  integrity ${sri(one.bytes)}\n`,
    )}`,
  'berry/yarn.lock': (packages) =>
    `__metadata:\n  version: 8\n  cacheKey: 10c0\n\n${each(
      packages,
      (one) =>
        `"${one.name}@npm:^1.0.0":\n  version: ${one.version}\n  resolution: "${one.name}@npm:${one.version}${one.host ? `::__archiveUrl=${encodeURIComponent(tarball(one))}` : ''}"\n  dependencies:\n    a: "npm:^1.0.0"\n    b: "npm:^1.0.0"\n    c: "npm:^1.0.0"\n  checksum: 10c0/${hex(one.bytes)}\n  languageName: node\n  linkType: hard\n`,
    )}`,
  'bun.lock': (packages) =>
    `{\n  "lockfileVersion": 1,\n  "packages": {\n${each(
      packages,
      (one) =>
        `    "${one.name}": ["${one.name}@${one.version}", "${one.host ? tarball(one) : ''}", { "bin": { "a": "a.js" } }, "${sri(one.bytes)}"],\n`,
    )}  }\n}\n`,
  'uv.lock': (packages) =>
    `version = 1\n\n${each(
      packages,
      ({ name, version, bytes, host }) =>
        `[[package]]\nname = "${name}"\nversion = "${version}"\nsource = { registry = "https://${host ?? 'pypi.org'}/simple" }\ndependencies = [\n    { name = "a" },\n    { name = "b" },\n]\nwheels = [\n    { url = "https://${host ?? 'files.pythonhosted.org'}/packages/${name}-${version}-py3-none-any.whl", hash = "sha256:${hex(bytes)}", size = 9 },\n]\n`,
    )}`,
  'poetry.lock': (packages) =>
    each(
      packages,
      ({ name, version, bytes, host }) =>
        `[[package]]\nname = "${name}"\nversion = "${version}"\ndescription = "It's a package"\noptional = false\npython-versions = ">=3.8"\nfiles = [\n    {file = "${name}-${version}.tar.gz", hash = "sha256:${hex(bytes)}"},\n]\n${host ? `\n[package.source]\ntype = "legacy"\nurl = "https://${host}/simple"\nreference = "other"\n` : ''}`,
    ),
  'Cargo.lock': (packages) =>
    `version = 4\n\n${each(
      packages,
      ({ name, version, bytes, host }) =>
        `[[package]]\nname = "${name}"\nversion = "${version}"\nsource = "${host ? `sparse+https://${host}/` : 'registry+https://github.com/rust-lang/crates.io-index'}"\nchecksum = "${hex(bytes)}"\n`,
    )}`,
  'go.sum': (packages) =>
    each(
      packages,
      ({ name, version, bytes }) =>
        `example.com/${name} v${version} h1:${hex(bytes)}=\nexample.com/${name} v${version}/go.mod h1:${hex(name)}=\n`,
      '',
    ),
  'Gemfile.lock': (packages) =>
    `${each(
      packages,
      ({ name, version, host = 'rubygems.org' }) =>
        `GEM\n  remote: https://${host}/\n  specs:\n    ${name} (${version})\n      base (>= 1.0, < 3)\n`,
    )}\nCHECKSUMS\n${each(packages, ({ name, version, bytes }) => `  ${name} (${version}) sha256=${hex(bytes)}`)}\n`,
  'composer.lock': (packages) => {
    const entries = packages.map(({ name, version, bytes, host = 'github.com' }) => ({
      name: `vendor/${name}`,
      version,
      source: { type: 'git', url: `https://github.com/vendor/${name}.git`, reference: hex(bytes) },
      dist: {
        type: 'zip',
        url: `https://${host}/vendor/${name}/zipball/${hex(bytes)}`,
        reference: hex(bytes),
        shasum: '',
      },
      homepage: 'https://example.com',
    }));
    return `${JSON.stringify({ packages: entries }, null, 4)}\n`;
  },
};

export const plain = (name, version = '1.2.3') => ({ name, version, bytes: name + version });

/** Both sides of a lockfile of three packages, in which the middle one changes. */
export const withChange = (path, change) =>
  [{}, change].map((part) => LOCKFILES[path]([plain('first'), { ...plain('middle'), ...part }, plain('zed')]));
