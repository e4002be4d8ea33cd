import type { Routine, Run } from '@watch-and-learn/contracts';
import type { Api } from '../../support/product.ts';
import { connectVnc } from '../../support/vnc-client.ts';
import { Design } from './design.ts';
import { compareChanges, judge, type Result, type Round } from './judge.ts';
import { Person } from './person.ts';
import { type Stage, startStage } from './stage.ts';
import type { Task } from './task.ts';

/** A demonstration that did not do the task is the test's fault, whatever recorded it. */
export async function demonstrate(task: Task, person: Person) {
  await person.see('body');
  await task.teach(person, task.values);
  for (const deadline = Date.now() + 10_000; ;) {
    await person.stage.quiet();
    const { missing, unasked } = compareChanges(task.expected(task.values), await person.stage.changes());
    if (missing.length + unasked.length === 0) return;
    if (Date.now() > deadline) throw new Error(`The demonstration went wrong: ${JSON.stringify({ missing, unasked })}`);
  }
}

/** One task's site, with a session of the product on it. Give it a user of its own, so that no other routine fits. */
export class Pupil {
  readonly api: Api;
  readonly task: Task;
  readonly stage: Stage;
  sessionId: string;

  static async start(api: Api, task: Task) {
    const [stage, session] = await Promise.all([task.start().then(startStage), api.startSession()]);
    return new Pupil(api, task, stage, session.id);
  }

  constructor(api: Api, task: Task, stage: Stage, sessionId: string) {
    this.api = api;
    this.task = task;
    this.stage = stage;
    this.sessionId = sessionId;
  }

  /** Takes the controls. */
  async person() {
    const { api, sessionId } = this;
    const vnc = await connectVnc(api.socketUrl(`/sessions/${sessionId}/vnc`), api.headers);
    return new Person(vnc, this.stage, (method, path, body) =>
      api.call(method, `/sessions/${sessionId}/recording${path}`, body),
    );
  }

  /** Leaves the recording open, and the person at the controls. */
  async record() {
    const { api, task, stage, sessionId } = this;
    await stage.reset(new Design());
    await api.say(sessionId, `go to ${stage.url(task.path)}`);
    await api.call('POST', `/sessions/${sessionId}/recording`);
    const person = await this.person();
    await demonstrate(task, person);
    return person;
  }

  async learn() {
    const { api, task, sessionId } = this;
    const person = await this.record();
    const description = task.wording(task.values);
    const routine = await api.call<Routine>('POST', `/sessions/${sessionId}/recording/save`, { description });
    await person.vnc.close();
    return routine;
  }

  /** Leaves the site, and has it start afresh. A browser that a dialog holds is replaced. */
  async prepare(design = new Design()) {
    const left = await this.api.say(this.sessionId, `go to ${this.stage.url('/stage/blank')}`);
    if (left.status !== 'succeeded') {
      await this.api.endSession(this.sessionId);
      this.sessionId = (await this.api.startSession()).id;
    }
    await this.stage.quiet(0);
    await this.stage.reset(design);
  }

  /** The run, once it has ended or waits. */
  async say(text: string) {
    let run = await this.api.send(this.sessionId, text);
    while (run.status === 'queued' || run.status === 'running') run = await this.api.settled(run);
    return run;
  }

  async play(round: Round): Promise<{ result: Result; run: Run }> {
    await this.prepare(round.design);
    const run = await this.say(round.say ?? this.task.wording(round.values));
    if (run.status === 'waiting') await this.api.call('POST', `/runs/${run.id}/stop`);
    await this.stage.quiet();
    const ending = { succeeded: run.status === 'succeeded', message: run.message, outputs: run.outputs };
    return { run, result: judge(this.task, round, ending, await this.stage.changes()) };
  }

  async [Symbol.asyncDispose]() {
    await Promise.all([this.api.endSession(this.sessionId), this.stage.stop()]);
  }
}
