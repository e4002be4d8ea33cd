import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rm, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { ensureInstalled } from '../../../../services/cli/src/system/install.ts';
import type { Design } from '../../harness/design.ts';
import type { App } from '../../harness/task.ts';
import { changesBetween } from './changes.ts';
import { serve } from './server.ts';

const home = '/usr/share/dokuwiki';
const dataFolders = 'attic cache index locks log media media_attic media_meta meta pages tmp'.split(' ');

async function install() {
  // With no PHP for the web in place, apt would choose Apache for DokuWiki, and start it. This one is only a program.
  await ensureInstalled([
    { name: 'php-cli', program: 'php' },
    { name: 'php-cgi', program: 'php-cgi' },
  ]);
  await ensureInstalled([{ name: 'dokuwiki' }]);
  if (!existsSync(home)) throw new Error('Debian’s dokuwiki package is not installed.');
}
let installed: Promise<void> | undefined;

export const handbook: Record<string, string> = {
  Holidays: 'Ask a month ahead.',
  Expenses: 'Keep your receipts.',
  'Expenses abroad': 'Use the company card.',
  'Health & safety': 'The first aid box is in the kitchen.',
  'Working from home': 'Two days a week.',
};

/** Search puts the pages that use a word most often first. */
export const pages: Record<string, string> = {
  start: '====== Team wiki ======\n  * [[handbook]]\n  * [[office]]\n  * [[suppliers]]',
  office: '====== Office ======\nThe printer is upstairs. Printer paper is by the printer. One invoice came.',
  suppliers: '====== Suppliers ======\nInk for the printer and printer parts: send each invoice, and file the invoice.',
  helpdesk: '====== Helpdesk ======\nRestart the printer first.',
  accounts: '====== Accounts ======\nNumber each invoice. Date the invoice. Pay the invoice. Keep the invoice.',
  audit: '====== Audit ======\nPick an invoice, match the invoice, sign the invoice.',
};

const people = [
  ['admin', 'Wiki Admin', 'admin,user'],
  ['ann', 'Ann Lee', 'user'],
  ['anna', 'Anna Berg', 'user'],
  ['bob', 'Bob Stone', 'user'],
  ['j.oneil', 'Jo O’Neil', 'user,sales'],
  ['roberta', 'Roberta Diaz', 'user'],
];
const otherPeople = [
  ['aaron', 'Aaron Fox', 'user'],
  ['bea', 'Bea Hart', 'user'],
];

export const passwordOf = (login: string) => `Plum-${hashOf(login).slice(0, 6)}!`;
export const hashOf = (password: string) => hash('sha1', password);

const captions = {
  'lang/en': {
    btn_save: ['Save', 'Save page'],
    btn_secedit: ['Edit', 'Edit section'],
    btn_edit: ['Edit this page', 'Edit page'],
    btn_create: ['Create this page', 'Create page'],
    btn_login: ['Log In', 'Sign in'],
    btn_search: ['Search', 'Search the wiki'],
    user: ['Username', 'User name'],
  },
  'plugin_lang/usermanager/en': {
    menu: ['User Manager', 'Manage users'],
    user_name: ['Real Name', 'Full name'],
    user_mail: ['Email', 'Email address'],
    add: ['Add', 'Add user'],
    delete_selected: ['Delete Selected', 'Delete selected users'],
  },
};

function php(variable: string, values: object) {
  const lines = Object.entries(values).map(([key, value]) => `$${variable}['${key}'] = '${value}';`);
  return ['<?php', ...lines].join('\n');
}

/** Its configuration and its data, by path. */
function filesFor(design: Design, folder: string): Record<string, string> {
  const sections = design.order(Object.entries(handbook)).map(([title, text]) => `===== ${title} =====\n${text}\n`);
  const texts = {
    ...pages,
    handbook: ['====== Handbook ======\nHow we work.\n', ...sections].join('\n'),
    ...(design.has('wrappers') && { sidebar: '  * [[start]]\n  * [[handbook]]\n  * [[helpdesk]]' }),
  };
  const users = [...people, ...(design.has('order') ? otherPeople : [])].map(
    ([login, name, groups]) => `${login}:${hashOf(passwordOf(login!))}:${name}:${login}@example.com:${groups}\n`,
  );
  const words = Object.entries(design.has('words') ? captions : {}).map(([path, own]) => {
    const chosen = Object.entries(own).map(([key, [taught, other]]) => [key, design.word(taught!, other!)]);
    return [`conf/${path}/lang.php`, php('lang', Object.fromEntries(chosen))];
  });
  return {
    'conf/local.php': php('conf', {
      ...{ title: 'Team wiki', savedir: join(folder, 'data'), useacl: 1, superuser: '@admin', passcrypt: 'sha1' },
      ...{ updatecheck: 0, dnslookups: 0 },
      ...(design.has('wrappers') && { youarehere: 1, breadcrumbs: 0, tagline: 'All that we know' }),
    }),
    'conf/acl.auth.php': '*\t@ALL\t1\n*\t@user\t16\n',
    'conf/users.auth.php': users.join(''),
    ...Object.fromEntries(words),
    ...Object.fromEntries(Object.entries(texts).map(([page, text]) => [`data/pages/${page}.txt`, text])),
  };
}

const idPrefixes =
  /\b(?:dokuwiki|dw|wiki|edbtn|edit|qsearch|usrmgr|user|focus|tool|size|draft)(?=__[a-z])|\badd(?=_user)/g;
const classStems =
  /secedit|editbutton|editButtons|editBox|wikilink|search_results|search_fullpage|user_info|edit_user/g;

function rewrite(text: string, design: Design) {
  return text.replace(idPrefixes, (prefix) => design.id(prefix)).replace(classStems, (stem) => design.class(stem));
}

/** A page is judged by its sections, so that neither their order nor blank lines count. */
function sectionsOf(page: string, text: string) {
  return text.split(/^(?====== )/m).map((part) => {
    const [, section, body] = /^(?:===== (.*) =====\n)?([^]*)/.exec(part)!;
    return [
      `${page}#${section ?? ''}`,
      { page, ...(section && { section }), text: body!.trim().replace(/\n+/g, '\n') },
    ] as const;
  });
}

/** With `signedIn`, every visit is that user's, as behind a company's single sign-on. */
export function dokuWiki(signedIn?: string) {
  return async (): Promise<App> => {
    await (installed ??= install());
    const folder = await mkdtemp(join(tmpdir(), 'wl-dokuwiki-'));
    const visitor = signedIn ? { PHP_AUTH_USER: signedIn, PHP_AUTH_PW: passwordOf(signedIn) } : {};
    await writeFile(join(folder, 'first.php'), `${php('_SERVER', visitor)}\ndefine('DOKU_CONF', '${folder}/conf/');`);
    const options = [
      ...[`auto_prepend_file=${folder}/first.php`, `session.save_path=${folder}/data/tmp`],
      ...['opcache.revalidate_freq=0', 'sendmail_path=/bin/true'],
    ].flatMap((option) => ['-d', option]);
    const { url, stop } = await serve('php', [...options, '-S', '127.0.0.1:0', '-t', home], /Development Server/);
    const read = (path: string) => readFile(join(folder, path), 'utf8');

    async function stored() {
      const paths = (await readdir(join(folder, 'data/pages'), { recursive: true })).filter((path) =>
        path.endsWith('.txt'),
      );
      const texts = paths.map(async (path) => sectionsOf(path.slice(0, -4), await read(`data/pages/${path}`)));
      const users = (await read('conf/users.auth.php'))
        .split('\n')
        .filter(Boolean)
        .map((line) => {
          const [user, password, name, email, groups] = line.split(':');
          return [user, { user, password, name, email, groups }];
        });
      return Object.fromEntries([...(await Promise.all(texts)).flat(), ...users]);
    }

    let first = {};
    return {
      url,
      async reset(design) {
        for (const part of ['conf', 'data'])
          await rm(join(folder, part), { recursive: true, force: true, maxRetries: 3 });
        for (const part of dataFolders) await mkdir(join(folder, 'data', part), { recursive: true });
        const written = new Date('2024-03-01');
        for (const [path, text] of Object.entries(filesFor(design, folder))) {
          await mkdir(dirname(join(folder, path)), { recursive: true });
          await writeFile(join(folder, path), text);
          if (path.startsWith('data')) await utimes(join(folder, path), written, written);
        }
        await promisify(execFile)('php', [...options, join(home, 'bin/indexer.php'), '--quiet']);
        first = await stored();
      },
      changes: async () => changesBetween(first, await stored()),
      rewrite,
      async stop() {
        await stop();
        await rm(folder, { recursive: true, force: true });
      },
    };
  };
}
