import { realpathSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { chromium } from 'playwright';
import { timeout } from './effects.js';
import { checkValues, forForm } from './values.js';

export function isCommand() {
  return Boolean(process.argv[1]) && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url);
}

/** Nothing with --help. */
export function readArguments() {
  const flags = parameters.map(({ name, flag = name }) => [flag, { type: 'string', multiple: true }]);
  const { values } = parseArgs({ options: { ...Object.fromEntries(flags), help: { type: 'boolean', short: 'h' } } });
  if (values.help) return undefined;
  return checkValues(Object.fromEntries(parameters.map(({ name, flag = name }) => [name, values[flag]])));
}

/** Exits with 1 if a step fails, and with 2 if the arguments are wrong. */
export async function main() {
  let browser;
  let failureCode = 2;
  try {
    const values = readArguments();
    if (!values) return console.log(usage);
    const unset = secrets.filter((variable) => !process.env[variable]);
    if (unset.length > 0) throw new Error(`Set ${unset.join(' and ')} in the environment.`);
    failureCode = 1;
    browser = await chromium.launch({ executablePath: process.env.CHROMIUM_PATH, headless: !process.env.HEADED });
    const context = await browser.newContext({ storageState: process.env.STORAGE_STATE });
    context.setDefaultTimeout(timeout);
    console.log(JSON.stringify(await run(await context.newPage(), values), null, 2));
  } catch (error) {
    const hidden = secrets.map((variable) => process.env[variable]).filter(Boolean);
    const spellings = hidden.flatMap((secret) => [secret, encodeURIComponent(secret), forForm(secret)]);
    const report = failureCode === 2 ? `${error.message} See --help.` : error.stack;
    console.error(spellings.reduce((text, secret) => text.replaceAll(secret, '[secret]'), report));
    process.exitCode = failureCode;
  } finally {
    await browser?.close();
  }
}
