import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generatedFiles } from './generate/files.ts';
import { root } from './root.js';

for (const [path, text] of Object.entries(await generatedFiles())) writeFileSync(join(root, path), text);
