import { type Intent, mapTexts, type PageElement, type PodRecording } from '@watch-and-learn/contracts';
import { readPageScript } from '../page-script.ts';
import type { Steps, StepsOptions } from '../parts.ts';
import { Journal } from './effects/journal.ts';
import { intentsOf } from './intents.ts';
import { Reads } from './reading/reads.ts';
import { Recorder } from './recording/recorder.ts';
import { Recordings } from './recording/recordings.ts';
import { StepLog } from './recording/step-log.ts';
import { registerPointer } from './recording/tool-steps.ts';
import { Trails } from './recording/trails.ts';
import { recordUploads } from './recording/uploads.ts';
import { witness } from './recording/witness.ts';
import { Player } from './replay/player.ts';
import { survey } from './replay/survey.ts';
import { Pictures } from './secrets/pictures.ts';
import { Vault } from './secrets/vault.ts';
import { listElements } from './worlds/elements.ts';
import { Layout } from './worlds/layout.ts';
import { within } from '../waiting.ts';
import { Worlds } from './worlds/worlds.ts';

export async function createSteps({ tabs, channel, screen, hands, files, emit }: StepsOptions): Promise<Steps> {
  const worlds = new Worlds(tabs, channel, await readPageScript());
  const layout = new Layout(worlds);
  const vault = new Vault();
  const pictures = new Pictures(screen, { tabs, worlds, layout, vault });
  const senses = { tabs, worlds, layout, vault, pictures, files, journal: new Journal(tabs, worlds, files.downloads) };
  const log = new StepLog(vault, emit);
  const recorder = new Recorder(senses, log, hands);
  const recordings = new Recordings(senses, recorder, log);
  const trails = new Trails(senses, recorder, log);
  const player = new Player(senses, recorder);
  recordUploads(senses, recorder, log);
  worlds.events.on('chooser', (world, backendNodeId) => void files.choosers.notice(world, backendNodeId));
  worlds.events.on('ended', (world) => files.choosers.cancel(world));
  await Promise.all([worlds.start(), registerPointer()]);

  const secretsInFields = async (): Promise<string[]> => {
    const values = await Promise.all(worlds.all().map((world) => within(500, world.call('secretValues'))));
    return values.flatMap((each) => each ?? []);
  };

  return {
    watching: (page) => worlds.ready(page),
    perform: (request, signal) => trails.follow(player.perform(request, signal)),
    witness: (request, call) => trails.follow(witness(request, call, senses, recorder)),
    async elements(): Promise<PageElement[]> {
      const redact = vault.redactor(await secretsInFields());
      const elements = await listElements(tabs.current(), worlds, layout);
      return elements.map((element) => ({ ...element, target: mapTexts(element.target, redact) }));
    },
    async intents(action): Promise<Intent[]> {
      return mapTexts(await intentsOf(action, senses, player), vault.redactor(await secretsInFields()));
    },
    survey: (request) => survey(request, senses, player.replay(), log.entries()),
    outputs: new Reads(senses, recorder, recordings, log, hands),
    flush: () => recorder.flush(),
    recording: () => recordings.current(),
    async startRecording(maxSteps): Promise<PodRecording> {
      await recorder.flush();
      trails.end();
      return recordings.start(maxSteps);
    },
    readRecording: (request) => recordings.read(request),
    taughtSecrets: (names) => recordings.secrets(names),
    endRecording: () => recordings.end(),
    startTrail: async (request) => (recordings.current() ? undefined : trails.start(request)),
    readTrail: (request) => trails.read(request),
    endTrail: (runId) => trails.end(runId),
    keepSecrets: (secrets) => vault.keep(secrets),
    redact: async (text, options) => vault.redactor(await secretsInFields(), options)(text),
    redactor: async () => vault.redactor(await secretsInFields()),
    redactKnown: (text) => vault.redactor()(text),
    maskedScreenshot: async () => (await pictures.now()).frame,
  };
}
