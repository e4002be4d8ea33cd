import { randomBytes } from 'node:crypto';
import { isSessionOver, podProtocolVersion } from '@watch-and-learn/contracts';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import type { BrowserHost, HostedId, HostedSession, SessionSpec } from '../../services/agent/src/browsers/host.ts';

export interface HostUnderTest {
  host: BrowserHost;
  /** From where the agent service would. */
  getJson(url: string): Promise<unknown>;
  /** Ends a session's browser behind the host's back. */
  killBrowser(session: HostedSession): Promise<unknown>;
  createWithIdleLimit(name: string, spec: SessionSpec, seconds: number): Promise<HostedSession>;
}

/** What the agent service needs of any place that runs browsers. */
export function testBrowserHost(open: () => Promise<HostUnderTest>) {
  let subject: HostUnderTest;
  const seen: HostedSession[] = [];
  beforeAll(async () => {
    subject = await open();
    subject.host.watch((session) => seen.push(session));
  });
  afterAll(() => subject.host.close());

  const whenSeen = ({ uid }: HostedId, fits: (session: HostedSession) => boolean) =>
    vi.waitUntil(() => seen.find((session) => session.uid === uid && fits(session)), { timeout: 90_000 });
  const spec = { owner: 'no-account@example.com', profile: 'Work' };
  const newName = () => `s-${randomBytes(4).toString('hex')}`;
  async function start(name = newName()) {
    const created = await subject.host.create(name, spec);
    expect(created).toMatchObject({ name, ...spec, status: 'starting' });
    return whenSeen(created, ({ status }) => status === 'ready');
  }

  test('a session gets a browser, ends when removed, and is told from the next with its name', async () => {
    const { host } = subject;
    const first = await start();
    expect(await host.get(first)).toEqual(first);
    expect(host.list()).toContainEqual(first);
    expect(await subject.getJson(`${first.route!.url}/healthz`)).toEqual({ protocol: podProtocolVersion });

    await host.remove(first);
    expect(await whenSeen(first, isSessionOver)).toMatchObject({ status: 'ended', reason: 'Deleted' });
    expect(await host.get(first)).toBeUndefined();

    const second = await start(first.name);
    expect(second.route!.uid).not.toBe(first.route!.uid);
    await host.remove(first);
    expect(await host.get(first)).toBeUndefined();
    expect(await host.get(second)).toMatchObject({ status: 'ready' });

    await subject.killBrowser(second);
    expect(await whenSeen(second, isSessionOver)).toMatchObject({
      status: 'failed',
      reason: 'BrowserLost',
      detail: expect.any(String),
      route: undefined,
    });
    await host.remove(second);
  });

  test('a session in use outlasts an idle one, and ends once it is idle itself', async () => {
    const { host } = subject;
    const used = await subject.createWithIdleLimit(newName(), spec, 4);
    const marking = setInterval(() => void host.markInUse(used), 250);
    await whenSeen(used, ({ status }) => status === 'ready');
    const idle = await subject.createWithIdleLimit(newName(), spec, 4);
    expect(await whenSeen(idle, isSessionOver)).toMatchObject({ status: 'ended', reason: 'Idle' });
    expect(await host.get(used)).toMatchObject({ status: 'ready' });

    clearInterval(marking);
    expect(await whenSeen(used, isSessionOver)).toMatchObject({ status: 'ended', reason: 'Idle' });
    for (const session of [used, idle]) await host.remove(session);
  });
}
