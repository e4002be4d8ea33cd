import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline/promises';
import { CommandError } from '../command.ts';
import { finished } from './child.ts';
import { isMissing, type SystemPackage } from './packages.ts';
import { isOnPath } from './programs.ts';

const aptInstall = ['apt-get', 'install', '--yes', '--no-install-recommends'];

function names(packages: SystemPackage[]): string[] {
  return packages.map(({ name }) => name);
}

function asRoot(command: string[]): string[] {
  return process.getuid?.() === 0 || !isOnPath('sudo') ? command : ['sudo', ...command];
}

function commandLine(packages: SystemPackage[]): string {
  const commands = [
    ['apt-get', 'update'],
    [...aptInstall, ...names(packages)],
  ];
  return `\n  ${commands.map((command) => asRoot(command).join(' ')).join(' && ')}\n`;
}

async function agrees(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  process.stderr.write(`${question} [Y/n] `);
  for await (const answer of terminal) {
    terminal.close();
    return /^(y|yes|)$/i.test(answer.trim());
  }
  return false;
}

function runAsRoot(command: string[]): Promise<string | undefined> {
  const [program = '', ...args] = asRoot(command);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return finished(spawn(program, args, { env, stdio: ['ignore', process.stderr, process.stderr] }));
}

export function installAdvice(packages: SystemPackage[]): string {
  if (isOnPath('apt-get')) return `Run this as root, then try again:\n${commandLine(packages)}`;
  const programs = packages.flatMap(({ program }) => program ?? []).join(', ');
  return `Those are Debian's names, and this system has no apt. Install what gives you these programs: ${programs}.`;
}

/** Installs the packages if it may. Returns what the user should do about any that are missing afterwards. */
async function tryToInstall(packages: SystemPackage[]): Promise<string> {
  const byHand = installAdvice(packages);
  if (!isOnPath('apt-get')) return byHand;
  if (process.getuid?.() !== 0) {
    if (!process.stdin.isTTY || !isOnPath('sudo')) return byHand;
    console.error(`System packages are missing. This installs them:\n${commandLine(packages)}`);
    if (!(await agrees('Run it now?'))) return byHand;
  }

  console.error(`Installing ${names(packages).join(', ')}…`);
  // One unreachable source fails the update, yet the packages may well be in another.
  await runAsRoot(['apt-get', 'update']);
  const failure = await runAsRoot([...aptInstall, '--option', 'DPkg::Lock::Timeout=300', ...names(packages)]);
  return failure ? `apt-get ${failure}. ${byHand}` : 'apt-get succeeded, but they are not on the PATH.';
}

export async function ensureInstalled(packages: SystemPackage[]): Promise<void> {
  if (process.platform !== 'linux') {
    throw new CommandError('The browsers run on Linux only. Use Debian, under WSL 2 or in a virtual machine.');
  }
  const wanted = packages.filter(isMissing);
  if (wanted.length === 0) return;

  const advice = await tryToInstall(wanted);
  const missing = wanted.filter(isMissing);
  if (missing.length === 0) return;

  const complaint = `These system packages are missing: ${names(missing).join(', ')}.\n${advice}`;
  if (missing.some(({ program }) => program)) throw new CommandError(complaint);
  console.error(`${complaint}\nGoing on without them: pages may show boxes in place of some characters.`);
}
