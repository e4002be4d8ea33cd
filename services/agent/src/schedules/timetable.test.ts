import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Timetable } from './timetable.ts';

function times(cron: string, zone: string, from: string, count: number) {
  const timetable = new Timetable(cron, zone);
  return timetable.from(timetable.after(Date.parse(from)), count).map((time) => time.slice(5, 16));
}

test('a time that the clocks skip falls due as they land', () => {
  expect(times('30 2,14 * * *', 'Europe/Berlin', '2027-03-27T12:00Z', 3)).toEqual([
    '03-27T13:30',
    '03-28T01:00',
    '03-28T12:30',
  ]);
});

test('a time that comes twice falls due once, even when reckoned from between the two', () => {
  expect(times('30 2,14 * * *', 'Europe/Berlin', '2027-10-30T23:00Z', 2)).toEqual(['10-31T00:30', '10-31T13:30']);
  expect(times('30 1 * * *', 'America/New_York', '2027-11-07T06:10Z', 1)).toEqual(['11-08T06:30']);
});

test('an hourly one stays an hour apart through both changes', () => {
  expect(times('0 * * * *', 'Europe/Berlin', '2027-10-30T23:30Z', 3)).toEqual([
    '10-31T00:00',
    '10-31T01:00',
    '10-31T02:00',
  ]);
  expect(times('0 * * * *', 'Europe/Berlin', '2027-03-27T23:30Z', 3)).toEqual([
    '03-28T00:00',
    '03-28T01:00',
    '03-28T02:00',
  ]);
});

test.each([
  ['61 * * * *', 'Invalid value for minute: 61'],
  ['* * * * * *', 'needs five fields'],
  ['every day', 'needs five fields'],
  ['2099-01-01T00:00:00', 'needs five fields'],
  ['@reboot', 'is not a cron expression'],
  ['0 0 30 2 *', 'never falls due'],
])('%s is refused', (cron, why) => expect(() => times(cron, 'UTC', '2027-01-01', 1)).toThrow(why));

test('the latest time is the one that stepping through them all would find', async () => {
  const crons = fc.constantFrom('*/20 * * * *', '30 2 * * *', '15 1-3 * * 0', '0 */5 * * *');
  const days = fc.constantFrom('2027-03-13', '2027-03-27', '2027-10-30', '2027-11-06');
  const zones = fc.constantFrom('Europe/Berlin', 'America/New_York', 'Asia/Kathmandu');
  const property = fc.property(crons, zones, days, fc.nat(2 * 86_400_000), (cron, zone, day, away) => {
    const timetable = new Timetable(cron, zone);
    const first = timetable.after(Date.parse(day));
    const now = Date.parse(first) + away;
    let last = first;
    for (let next = first; Date.parse(next) <= now; next = timetable.after(Date.parse(next))) last = next;
    expect(timetable.latest(first, now)).toBe(last);
  });
  await fc.assert(property, { seed: 6, numRuns: 30 });
});
