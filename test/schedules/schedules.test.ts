import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { scheduleLimits } from '@watch-and-learn/contracts';
import { afterAll, afterEach, expect, test } from 'vitest';
import { accountsSchema } from '../../services/agent/src/accounts/auth.ts';
import { backUp } from '../../services/agent/src/store/backup/back-up.ts';
import { restore } from '../../services/agent/src/store/backup/restore.ts';
import { openSqliteStore } from '../../services/agent/src/store/sqlite-store.ts';
import { addUpload } from '../batches/stored.ts';
import { startReceiver, startWithoutBrowsers } from './support.ts';

const site = await startWithoutBrowsers(openSqliteStore(':memory:'), { WL_MAX_SESSIONS_PER_USER: '2' });
afterEach(async () => {
  await site.store.schedules.remove({});
  await site.endSessions();
});
afterAll(() => site.stop());

const [minute, hour] = [60_000, 3_600_000];
const tendAt = (now: number) => site.services.scheduler.tendAll(now);
const parameters = [
  { name: 'name', label: 'Name', secret: false, required: true, example: 'Ada' },
  { name: 'day', label: 'Day', kind: 'date' as const, secret: false, required: false, example: '2026-01-05' },
  { name: 'password', label: 'Password', secret: true, required: false },
];

async function setUp(fields: object = {}, timeZone = 'Asia/Tokyo') {
  const user = await site.addUser();
  const { api } = user;
  await api.call('PATCH', '/me/preferences', { timeZone });
  const routine = await site.addRoutine(user.id, 'Greet {name}');
  const changeRoutine = (change: object, id = routine.id) =>
    site.store.routines.update(id, (old) => ({ ...old, ...change }));
  await changeRoutine({ parameters });
  const request = { cron: '0 9 * * *', arguments: { name: 'Grace' }, ...fields };
  const schedule = await api.call('POST', `/routines/${routine.id}/schedules`, request);
  const path = `/schedules/${schedule.id}`;
  return {
    ...{ user, api, routine, changeRoutine, request, schedule, path },
    times: schedule.nextTimes.map(Date.parse) as number[],
    read: () => api.call('GET', path),
    runs: () => site.store.runs.find({ where: { ownerId: user.id } }),
    occurrences: async () => (await api.call('GET', `${path}/occurrences`)).items,
    refusal: async (change: object) =>
      (await api.fetch('POST', `/routines/${routine.id}/schedules`, { ...request, ...change })).json(),
  };
}

test("it keeps its owner's time zone, and follows a change of it", async () => {
  const { api, schedule, read } = await setUp();
  expect(schedule).toMatchObject({ words: 'At 09:00', timeZone: 'Asia/Tokyo', routineDescription: 'Greet Ada' });
  expect(schedule.nextTimes[0]).toContain('T00:00:00');
  await api.call('PATCH', '/me/preferences', { timeZone: 'Asia/Kolkata' });
  const moved = await read();
  expect([moved.timeZone, moved.nextTimes[0].slice(11, 16)]).toEqual(['Asia/Kolkata', '03:30']);
  expect(await api.call('POST', '/schedules/preview', { cron: '0 9 * * *' })).toMatchObject({
    timeZone: 'Asia/Kolkata',
  });
});

test('what could not run is refused, with its cause, and nothing is stored', async () => {
  const { api, refusal } = await setUp();
  await api.call('POST', '/secrets', { name: 'password', origin: 'https://example.com', value: 'hunter2hunter2' });
  const cases: [object, string, string][] = [
    [{ cron: '0 25 * * *' }, 'invalid_schedule', 'hour: 25'],
    [{ cron: '0 0 31 4 *', paused: true }, 'invalid_schedule', 'never falls due'],
    [{ arguments: {} }, 'invalid_arguments', 'Missing arguments: name'],
    [{ arguments: { name: 'Bo', colour: 'red' } }, 'invalid_arguments', 'Unknown arguments: colour'],
    [{ arguments: { name: 'Bo', day: 'soon' } }, 'invalid_arguments', 'is not a date'],
    [{ arguments: { name: 'Bo', day: 'Monday' } }, 'invalid_arguments', 'could be'],
    [{ arguments: { name: 'Bo', password: 'abc' } }, 'invalid_arguments', 'a schedule stores none'],
    [{ arguments: { name: 'hunter2hunter2' } }, 'invalid_arguments', 'one of your secrets'],
    [{ browsers: 2 }, 'invalid_arguments', 'for a pair'],
    [
      { source: { routineId: (await site.addRoutine((await site.addUser()).id, 'Hide {name}')).id } },
      'not_found',
      'not shared',
    ],
  ];
  for (const [change, code, why] of cases)
    expect(await refusal(change)).toMatchObject({ code, detail: expect.stringContaining(why) });
  expect((await api.call('GET', '/schedules')).items).toHaveLength(1);
});

test('its files are sought as a run seeks them', async () => {
  const { user, routine, refusal } = await setUp();
  const add = (name: string) => site.services.files.add(user.id, name, [Buffer.from(name)]);
  const [taught] = [await add('taught.pdf'), await add('a.pdf'), await add('b.pdf')];
  await addUpload(site.store, routine.id, taught);
  const withPaper = (paper: string[]) => refusal({ arguments: { name: 'Bo', paper } });
  expect(await withPaper(['a.pdf', 'b.pdf'])).toHaveProperty('nextTimes');
  expect((await withPaper(['a.pdf', 'c.pdf'])).detail).toContain('no file called “c.pdf”');
  await site.services.files.remove(taught);
  expect((await refusal({})).detail).toContain('taught with “taught.pdf”');
});

test('a user has only so many', async () => {
  const { schedule, refusal } = await setUp();
  const stored = (await site.store.schedules.get(schedule.id))!;
  for (let n = 2; n < scheduleLimits.perUser; n++) await site.store.schedules.insert({ ...stored, id: `copy-${n}` });
  const answers = await Promise.all([refusal({}), refusal({})]);
  expect(answers.map(({ code }) => code).sort()).toEqual(['too_many_schedules', undefined]);
});

test('“yesterday” is the day before each occurrence, even one that starts after midnight', async () => {
  const { schedule, times, runs } = await setUp({
    cron: '50 23 * * *',
    arguments: { name: 'Bo', day: 'yesterday' },
    profile: 'Work',
  });
  await tendAt(times[1]! + 20 * minute);
  const [run] = await runs();
  expect(run).toMatchObject({
    scheduleId: schedule.id,
    routine: { arguments: { day: schedule.nextTimes[0].slice(0, 10) } },
  });
  expect(await site.store.sessions.get(run!.sessionKey)).toMatchObject({ profile: 'Work' });
});

test('after time away only the latest starts, and only if it is not too late', async () => {
  const { api, schedule, times, runs, occurrences } = await setUp();
  const receiver = await startReceiver();
  const { secret } = await api.call('POST', '/webhooks', { url: receiver.url, events: ['schedule.not_started'] });
  await tendAt(times[2]! + 59 * minute);
  await site.endSessions();
  await tendAt(times[3]! + 61 * minute);

  expect(await runs()).toHaveLength(1);
  expect(await occurrences()).toMatchObject([
    { dueAt: schedule.nextTimes[3], status: 'not_started', reason: { code: 'missed' } },
    { dueAt: schedule.nextTimes[2], status: 'started', outcome: 'stopped' },
    { dueAt: schedule.nextTimes[0], status: 'not_started', reason: { code: 'missed' } },
  ]);
  await expect
    .poll(() => receiver.events(secret).map(({ data }) => data.occurrence.dueAt))
    .toEqual([schedule.nextTimes[0], schedule.nextTimes[3]]);
});

test('none starts while an earlier one runs, however many fall due meanwhile', async () => {
  const { api, path, times, runs, occurrences } = await setUp({ cron: '* * * * *' });
  for (let n = 0; n < 30; n++) await tendAt(times[0]! + n * minute);
  expect(await runs()).toHaveLength(1);
  expect((await occurrences())[0].reason.code).toBe('still_running');
  expect(await (await api.fetch('POST', `${path}/run`)).json()).toMatchObject({ code: 'schedule_busy' });
  await site.endSessions();
  await tendAt(times[0]! + 30 * minute);
  expect(await runs()).toHaveLength(2);
});

test('with no room for a session it keeps trying, until it is too late', async () => {
  const { user, times, read } = await setUp();
  const fill = () => Promise.all([site.addSession(user.id), site.addSession(user.id)]);
  await fill();
  await tendAt(times[0]!);
  expect((await read()).latest).toMatchObject({ status: 'starting', reason: { code: 'no_room' } });
  await site.endSessions();
  await tendAt(times[0]! + minute);
  expect((await read()).latest).toEqual(expect.not.objectContaining({ reason: expect.anything() }));
  expect((await read()).latest.status).toBe('started');

  await site.endSessions();
  await fill();
  await tendAt(times[1]!);
  await tendAt(times[1]! + 2 * hour);
  expect((await read()).latest).toMatchObject({ status: 'not_started', reason: { code: 'no_room' } });
});

test('a routine that is unshared pauses it', async () => {
  const { api, path, changeRoutine, times, read, runs } = await setUp();
  const theirs = await site.addRoutine((await site.addUser()).id, 'Thank {name}');
  await changeRoutine({ visibility: 'team' }, theirs.id);
  await api.call('PATCH', path, { routineId: theirs.id });
  await changeRoutine({ visibility: 'private' }, theirs.id);
  await tendAt(times[0]!);
  expect(await read()).toMatchObject({ paused: true, pausedBecause: 'routine_gone', nextTimes: [] });
  expect(await read()).not.toHaveProperty('routineDescription');
  expect((await api.fetch('PATCH', path, { paused: false })).status).toBe(404);
  expect(await runs()).toEqual([]);
});

test('changed parameters are shown ahead, and stop it until it is edited', async () => {
  const { api, path, changeRoutine, times, read } = await setUp();
  await changeRoutine({ parameters: [{ ...parameters[0], name: 'person', formerNames: ['name'] }] });
  expect(await read()).not.toHaveProperty('problem');
  await changeRoutine({ parameters: [{ ...parameters[0], name: 'person' }] });
  expect((await read()).problem).toContain('Missing arguments: person');
  await tendAt(times[0]!);
  expect((await read()).latest.reason.code).toBe('invalid_arguments');
  expect(await api.call('PATCH', path, { arguments: { person: 'Bo' } })).not.toHaveProperty('problem');
  await tendAt(times[1]!);
  expect((await read()).latest.status).toBe('started');
});

test("a disabled owner's occurrences are passed over", async () => {
  const { user, schedule, times, runs } = await setUp();
  await site.admin.call('PATCH', `/users/${user.id}`, { disabled: true });
  await tendAt(times[0]!);
  expect((await site.store.schedules.get(schedule.id))!.occurrences).toMatchObject([
    { reason: { code: 'owner_disabled' } },
  ]);
  await site.admin.call('PATCH', `/users/${user.id}`, { disabled: false });
  await tendAt(times[1]!);
  expect(await runs()).toHaveLength(1);
});

test('paused, it runs only by hand; deleted, not at all', async () => {
  const { api, path, times, runs } = await setUp();
  await api.call('PATCH', path, { paused: true });
  await tendAt(times[0]!);
  expect(await runs()).toEqual([]);
  expect(await api.call('POST', `${path}/run`)).toMatchObject({ byHand: true, status: 'started' });
  await site.endSessions();
  expect((await api.call('PATCH', path, { paused: false })).nextTimes).toHaveLength(5);
  await api.call('DELETE', path);
  await tendAt(times[1]!);
  expect(await runs()).toHaveLength(1);
});

test('a pair has its columns checked, and starts as one batch', async () => {
  const { api, user, path, changeRoutine, schedule, times, read, refusal } = await setUp();
  const lister = await site.addRoutine(user.id, 'List the friends of {name}');
  const pair = { arguments: {}, source: { routineId: lister.id, arguments: { name: 'Bo' } } };
  expect((await refusal(pair)).detail).toContain('table');
  await changeRoutine({ outputs: [{ name: 'friends', kind: 'table', columns: ['Friend', 'Town'] }] }, lister.id);
  expect((await refusal(pair)).detail).toContain('The column for “name” is missing');

  await api.call('PATCH', path, { ...pair, columns: { name: 'Friend' }, browsers: 2 });
  await tendAt(times[0]!);
  await tendAt(times[1]!);
  expect((await read()).latest.reason.code).toBe('still_running');
  expect((await api.call('GET', '/batches')).items).toMatchObject([{ scheduleId: schedule.id, browsers: 2 }]);
  expect((await api.call('GET', `/schedules?routineId=${lister.id}`)).items).toHaveLength(1);
});

test('a restored backup has its schedules paused', async () => {
  const { schedule } = await setUp();
  const archive = new PassThrough();
  const [bytes] = await Promise.all([buffer(archive), backUp(site.store, accountsSchema, archive)]);
  const restored = openSqliteStore(':memory:');
  await restore(restored, accountsSchema, Readable.from([bytes]));
  const found = await restored.schedules.get(schedule.id);
  expect(found).toMatchObject({ paused: true, pausedBecause: 'restored' });
  expect(found).not.toHaveProperty('wakeAt');
  await restored.close();
});
