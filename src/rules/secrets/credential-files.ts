const CREDENTIAL_FILES = [
  /(?:^|\/)(?:\.env(?:[._-][^/]*)?|[^/]+\.env|\.envrc|\.flaskenv|\.dev\.vars(?:\.[^/]+)?|\.secrets)$/,
  /(?:^|\/)(?:[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.git-credentials|\.htpasswd|\.dockercfg|\.s3cfg|\.boto|\.my\.cnf|\.vault-token|\.terraformrc)$/,
  /(?:^|\/)(?:\.docker\/config\.json|\.kube\/config|[^/]*kubeconfig(?:\.ya?ml)?|auth\.json|local\.settings\.json|key(?:store)?\.properties)$/,
  /(?:^|[/._-])(?:credentials|secrets?)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|properties|csv)$|(?:^|\/)credentials$/,
  /(?:^|\/)(?:service[_-]?account[^/]*\.json|client_secret[^/]*\.json|id_(?:rsa|dsa|ecdsa|ed25519))$/,
  /\.(?:key|ppk|p8|tfvars|tfvars\.json|tfstate|tfstate\.backup)$|(?:priv[^/]*|key)\.pem$/,
];

/** Templates are written to be read, and a program or a workflow must not hide from review behind its name. */
const EXCEPTIONS =
  /[._-](?:example|sample|template|dist|tmpl|tpl)(?:\.\w+)?$|\.(?:[cm]?[jt]sx?|py|rb|php|go|sh|md)$|(?:^|\/)(?:\.github\/workflows|locales?|i18n|lang|templates)\/|pub[^/]*$/;

/** A file that exists to hold secrets, so that any value in it may be one. */
export function isCredentialFile(path: string): boolean {
  const name = path.toLowerCase().replaceAll('\\', '/');
  return CREDENTIAL_FILES.some((pattern) => pattern.test(name)) && !EXCEPTIONS.test(name);
}

/** A word without quotes is a value in configuration, a value after `name=` in a shell, and a variable in code. */
export type Format = 'config' | 'shell' | 'code';

const CONFIG_FILE =
  /\.(?:ya?ml|properties|ini|cfg|cnf|conf|config|xml|plist|service)$|(?:^|[/.])(?:env|dockerfile)(?:\.[^/]*)?$/i;

export function formatOf(path: string): Format {
  if (CONFIG_FILE.test(path) || isCredentialFile(path)) return 'config';
  return /\.(?:ba|z)?sh$/.test(path) ? 'shell' : 'code';
}
