import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

function makeCertificate(folder: string, name: string, more: string[]) {
  const [keyFile, file] = [join(folder, `${name}.key`), join(folder, `${name}.pem`)];
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', keyFile];
  execFileSync('openssl', ['req', '-x509', ...key, '-out', file, '-subj', `/CN=${name}`, '-days', '2', ...more], {
    stdio: 'pipe',
  });
  return { keyFile, file, key: readFileSync(keyFile, 'utf8'), cert: readFileSync(file, 'utf8') };
}

/** A certificate authority, with its files in `folder`. */
export function makeAuthority(folder: string, name: string) {
  const root = makeCertificate(folder, name, []);
  return {
    pem: root.cert,
    /** For names such as `DNS:example.com,IP:127.0.0.1`. */
    issue(names: string) {
      const extensions = ['-addext', `subjectAltName=${names}`, '-addext', 'basicConstraints=CA:FALSE'];
      const { key, cert } = makeCertificate(folder, 'site', ['-CA', root.file, '-CAkey', root.keyFile, ...extensions]);
      return { key, cert };
    },
  };
}
