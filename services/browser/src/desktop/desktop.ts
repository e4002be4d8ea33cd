import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { pollUntil } from '../waiting.ts';
import type { Programs } from './programs.ts';
import { XClipboard } from './x-clipboard.ts';
import { authorityFile, XConnection } from './x-connection.ts';

export const screenSize = { width: 1280, height: 800 } as const;
/** Where the pointer waits while nobody holds it: over no page. */
export const pointerAtRest = { buttons: 0, x: screenSize.width - 1, y: 0 } as const;

export interface Desktop {
  /** What a program needs to open windows here. */
  env: Record<string, string>;
  vncSocketPath: string;
  /** The file in which the X server keeps the screen's pixels. */
  framebufferPath: string;
  x: XConnection;
  clipboard: XClipboard;
}

/** An X server, with a window manager and a VNC server on it. */
export async function startDesktop(programs: Programs, assets: string): Promise<Desktop> {
  const cookie = randomBytes(16);
  const authority = join(programs.folder, 'Xauthority');
  await writeFile(authority, authorityFile(cookie), { mode: 0o600 });

  const [display] = (await programs.start({
    command: 'Xvfb',
    args: [
      ...['-displayfd', '3', '-auth', authority, '-nolisten', 'tcp', '-noreset'],
      ...['-screen', '0', `${screenSize.width}x${screenSize.height}x24`],
      // A pointer drawn into that file would come and go with no word of it. VNC clients draw their own.
      ...['-fbdir', programs.folder, '-nocursor'],
      // No screen saver, and no key repeat: the person's own keyboard repeats, and a late release must not.
      ...['-s', '0', '-r', '-extension', 'GLX'],
    ],
    pipes: 1,
    endsGently: true,
    ready: (child) => once(createInterface(child.stdio[3] as Readable), 'line'),
  })) as [string];

  const env = { DISPLAY: `:${display}`, XAUTHORITY: authority };
  const x = await XConnection.open(display, cookie);
  x.movePointer(pointerAtRest);
  const vncSocketPath = join(programs.folder, 'vnc');
  const managerStarted = join(programs.folder, 'openbox-started');
  await Promise.all([
    programs.start({
      command: 'openbox',
      args: ['--sm-disable', '--config-file', join(assets, 'openbox.xml'), '--startup', 'touch openbox-started'],
      // It reads the table of compose keys again whenever a key is bound, and holds clicks up meanwhile.
      env: { ...env, XCOMPOSEFILE: '/dev/null' },
      ready: (_, ended) => pollUntil(() => ended.aborted || existsSync(managerStarted), Infinity),
    }),
    programs.start({
      command: 'X0tigervnc',
      args: [
        ...['-rfbport=-1', `-rfbunixpath=${vncSocketPath}`, '-SecurityTypes=None', '-UseBlacklist=0', '-AlwaysShared'],
        ...['-AcceptSetDesktopSize=0', '-CompareFB=1', '-FrameRate=240', '-desktop=Watch and Learn'],
      ],
      env,
      // Killed outright, it leaves its System V shared memory behind until the machine restarts.
      endsGently: true,
      ready: (_, ended) => pollUntil(() => ended.aborted || existsSync(vncSocketPath), Infinity),
    }),
  ]);
  const framebufferPath = join(programs.folder, 'Xvfb_screen0');
  return { env, vncSocketPath, framebufferPath, x, clipboard: await XClipboard.open(x) };
}
