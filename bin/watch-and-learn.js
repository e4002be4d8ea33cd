#!/usr/bin/env node
import { fileURLToPath } from 'node:url';
import { runOnNode24 } from './launch.js';

await runOnNode24([fileURLToPath(new URL('../services/cli/dist/main.js', import.meta.url)), ...process.argv.slice(2)]);
