// `npm install --global git+URL` prepares its clone with a second `npm install`, which inherits `--global`. That one
// puts a link to the clone where the package is about to be unpacked, and the clone is then deleted.
// It also throws away what was there, so package.json bundles one dependency: npm unpacks a package that has a bundle
// before the other dependencies, instead of beside them.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../root.js';

const { _PACOTE_NO_PREPARE_: preparesGitClone, npm_config_global_prefix: prefix, npm_package_name: name } = process.env;

// Outside such a preparation, the link is one that `npm link` was asked for.
if (preparesGitClone && prefix && name) {
  const installed = join(prefix, 'lib/node_modules', name);
  if (existsSync(installed) && realpathSync(installed) === realpathSync(root)) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
