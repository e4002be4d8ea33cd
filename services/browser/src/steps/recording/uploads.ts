import { targetOf } from '@watch-and-learn/contracts';
import type { Chooser } from '../../files/choosers.ts';
import type { Senses } from '../senses.ts';
import { placed } from '../worlds/layout.ts';
import type { Recorder } from './recorder.ts';
import type { Entry, StepLog } from './step-log.ts';

/** Chromium lets a page open a chooser for five seconds after a click or a key. */
const longestDelay = 6000;

function openerOf({ world, openedAt }: Chooser, log: StepLog): Entry | undefined {
  const last = log.entries().findLast(({ began }) => began <= openedAt);
  const fits = last?.tab === world.page && openedAt - last.time < longestDelay;
  return fits && (last.action.type === 'click' || last.action.type === 'press') ? last : undefined;
}

/** Makes one step of the click that opened a chooser and the choice in it. */
export function recordUploads({ files, journal, layout }: Senses, recorder: Recorder, log: StepLog): void {
  files.choosers.events.on('closed', (chooser, chosen) => {
    const { world, handle } = chooser;
    const time = Date.now();
    if (chosen.length > 0) journal.prompt();
    recorder.inTurn(async () => {
      const opener = openerOf(chooser, log);
      const clicked = opener && targetOf(opener.action);
      if (chosen.length === 0) {
        // A menu's item has also closed its menu, which the next steps count on.
        if (opener?.by === 'person' && !clicked?.role?.startsWith('menuitem')) log.drop(opener);
        return undefined;
      }
      const field = clicked ? undefined : await world.call('describe', handle);
      const target = clicked ?? (field && placed(field, await layout.place(world)));
      if (!target) return undefined;
      const action = { type: 'upload', target, files: chosen.map(({ id, name }) => ({ id, name })) } as const;
      if (opener && opener === log.entries().at(-1)) return void log.amend(opener, action, time);
      if (opener) log.drop(opener);
      return { action, tab: world.page, by: 'person', since: time, time, frame: opener?.frame };
    });
  });
}
