/**
 * The protocol between the agent service and a browser process. Every route but `GET /healthz`
 * needs `Authorization: Bearer` with a short-lived EdDSA JWT whose audience is the process's UID.
 * Its `protocol` claim is the caller's `podProtocolVersion`, which may differ from the process's by one.
 * Refusals are problems. `pod-setup.ts` has the routes that make a browser one user's.
 *
 *   GET    /healthz              PodHealth
 *   GET    /state                PodState
 *   WS     /events?after=N       PodEvent
 *   WS     /stream               JPEGs
 *   GET    /frame?ago=MS         a JPEG
 *   WS     /vnc                  RFB; opening it gives the person the controls
 *   DELETE /control              takes them back; ControlTakenBack
 *   GET    /tools                Tool[]
 *   GET    /observation?screenshot=true   Observation
 *   GET    /elements             PageElement[]; or page_unresponsive, page_crashed
 *   POST   /actions              ActionRequest, ActionResult; or person_has_controls, stale_epoch
 *   POST   /intents              PodAction, Intent[]: what it would do, without doing it
 *   PUT    /files/:id?name=&mediaType=   a file's bytes, for an `upload` step or a chooser; 204
 *   POST   /file-chooser         ChooseFilesRequest; 204; or not_found, if that chooser is no longer open
 *   GET    /downloads            HeldDownload[]: the complete ones that have not been deleted
 *   GET    /downloads/:id        a download's bytes
 *   DELETE /downloads/:id        204
 *   POST   /survey               SurveyRequest, Survey
 *   POST   /fence                Fence; 204
 *   POST   /secrets              PodSecret[]; 204
 *   POST   /secrets/redact       PodText; the same without the secrets that the process knows
 *   POST   /recording            StartRecordingRequest; 201 PodRecording; or already_recording
 *   POST   /recording/read       ReadRecordingRequest, Demonstration; or not_recording
 *   POST   /recording/secrets    PodSecret[]: those typed in the recording, of the names given, for their owner to save
 *   POST   /recording/outputs    MarkOutputRequest, MarkedOutput; or nothing_to_read, output_exists
 *   POST   /recording/outputs/preview   PreviewOutputRequest, OutputPreview
 *   DELETE /recording/outputs/:name     204; or not_found
 *   DELETE /recording            204
 *   POST   /trail                StartTrailRequest; 204
 *   POST   /trail/read           ReadTrailRequest, Trail; or run_not_savable
 *   DELETE /trail/:runId         204
 */
import { z } from 'zod';
import { Id, PageInfo, Timestamp } from './common.ts';
import { FileChooser, FileRef } from './files.ts';
import { ReadText } from './outputs.ts';
import { Failure } from './runs.ts';
import { Controller } from './sessions.ts';
import { Action, Step, Target, Template } from './steps.ts';

export const podProtocolVersion = 1;
export const podTokenAlgorithm = 'EdDSA';

/** Served by the browser process itself, so the same in every session. */
export const startPageUrl = 'http://start.localhost/';

/** Base64, of the whole screen, with secret fields masked. */
const MaskedJpeg = z.string();

export const PodHealth = z.object({ protocol: z.number().int() });
export type PodHealth = z.infer<typeof PodHealth>;

/** The one line that a browser process prints on standard output, once it is usable. */
export const PodReady = z.object({ port: z.number().int() });
export type PodReady = z.infer<typeof PodReady>;

export const PodRecording = z.object({ id: Id, startUrl: z.string(), startedAt: Timestamp });
export type PodRecording = z.infer<typeof PodRecording>;

export const PodState = z.object({ controller: Controller, page: PageInfo, recording: PodRecording.optional() });
export type PodState = z.infer<typeof PodState>;

export const HeldDownload = z.object({ file: FileRef, runId: Id.optional() });
export type HeldDownload = z.infer<typeof HeldDownload>;

export const PodEventBody = z.discriminatedUnion('type', [
  z.object({ type: z.literal('control'), controller: Controller }),
  z.object({ type: z.literal('page'), page: PageInfo }),
  /** Replaces a step with the same id. Outside a recording only the person's steps are sent, with no frame. */
  z.object({
    type: z.literal('step'),
    step: Step,
    by: Controller,
    recordingId: Id.optional(),
    frame: MaskedJpeg.optional(),
  }),
  z.object({ type: z.literal('step-withdrawn'), stepId: Id }),
  /** It is complete. Its id is a UUID that sorts by time, and becomes the stored file's. */
  z.object({ type: z.literal('download'), file: FileRef, runId: Id.optional() }),
  z.object({ type: z.literal('download-failed'), name: z.string(), message: z.string() }),
  /** With no `chooser`, it has closed. */
  z.object({ type: z.literal('file-chooser'), chooser: FileChooser.optional() }),
]);
export type PodEventBody = z.infer<typeof PodEventBody>;

export const PodEvent = z.intersection(z.object({ seq: z.number().int() }), PodEventBody);
export type PodEvent = z.infer<typeof PodEvent>;

/** The reply of `DELETE /control`: the person's last step is among the events up to `seq`. */
export const ControlTakenBack = z.object({ seq: z.number().int() });
export type ControlTakenBack = z.infer<typeof ControlTakenBack>;

/** A browser tool, as MCP lists it, cut down to the arguments that are allowed. */
export const Tool = z.object({
  name: z.string(),
  description: z.string(),
  inputSchema: z.record(z.string(), z.unknown()),
});
export type Tool = z.infer<typeof Tool>;

export const Observation = z.object({
  page: PageInfo,
  tabs: z.array(PageInfo.extend({ index: z.number().int(), current: z.boolean() })),
  dialog: z.object({ type: z.string(), message: z.string() }).optional(),
  /** Why the page cannot be read, if it hangs or has crashed. The snapshot then says the same. */
  failure: Failure.optional(),
  /** The accessibility snapshot with references, capped; it says so where it was cut. */
  snapshot: z.string(),
  screenshot: MaskedJpeg.optional(),
});
export type Observation = z.infer<typeof Observation>;

/** Something on the current tab that can be clicked or typed into, in reading order. */
export const PageElement = z.object({
  /** Stands for this very element until it leaves the page. */
  handle: z.string(),
  target: Target,
  editable: z.boolean(),
  disabled: z.boolean(),
  focused: z.boolean(),
  /** A password, one-time code or card field. */
  secret: z.boolean(),
  /** Of the frame that holds it. */
  origin: z.string().optional(),
  /** The roles of the landmarks and dialogs around it: `main`, `navigation`, `search`, `dialog`. */
  landmarks: z.array(z.string()),
});
export type PageElement = z.infer<typeof PageElement>;

export const PodAction = z.discriminatedUnion('kind', [
  /** Find the target (or take `handle`), act, and wait for the effects. */
  z.object({
    kind: z.literal('step'),
    step: Step,
    handle: z.string().optional(),
    /** Starts a replay: the current tab becomes tab 0, and what came before is no effect of it. */
    first: z.boolean().optional(),
    /** Before it, dialogs are dismissed and one blank tab is left. */
    afresh: z.boolean().optional(),
    /** Ends a replay, so an error that comes a moment late is waited for. */
    last: z.boolean().optional(),
    /** The halted step that this one repairs. Its row, values and kind of control must hold here too. */
    insteadOf: Step.optional(),
  }),
  z.object({
    kind: z.literal('tool'),
    name: z.string(),
    arguments: z.record(z.string(), z.unknown()),
    /** Those of its intents. If it would now act on other elements, it is refused. */
    handles: z.array(z.string()).optional(),
  }),
]);
export type PodAction = z.infer<typeof PodAction>;

/** What the page says about the control that a click or a key would set off. */
export const Trigger = z.object({
  /** Of the control itself, or for Enter in a field, of the button that it stands for. */
  captions: z.array(z.string()),
  /** No form says what Enter stands for, so the captions and hints are those of nearby buttons. */
  guessed: z.boolean().optional(),
  /** Ids, classes, icons and addresses, which name a purpose in any language. */
  hints: z.array(z.string()),
  isLink: z.boolean(),
  /** It sends a form by POST, or one that a script handles. */
  submits: z.boolean(),
  inDialog: z.boolean(),
  /** What its dialog or form says, or else what stands around it. */
  around: z.string(),
  /** The fields that go with it. A secret one has no value. */
  fields: z.array(
    z.object({
      label: z.string(),
      value: z.string(),
      kind: z.enum(['line', 'text', 'emptied', 'search', 'choice', 'secret', 'card']),
    }),
  ),
});
export type Trigger = z.infer<typeof Trigger>;

/** One thing that an action would do. An element that is not on the page gives none. */
export const Intent = z.object({
  action: Action,
  url: z.string(),
  element: PageElement.pick({ handle: true, secret: true }).extend({ origin: z.string() }).optional(),
  trigger: Trigger.optional(),
});
export type Intent = z.infer<typeof Intent>;

/** From now on, this run's actions with a lower epoch are refused, and one in flight is cancelled. */
export const Fence = z.object({ runId: Id, epoch: z.number().int() });
export type Fence = z.infer<typeof Fence>;

/** A repeated `id` gets the first result, whatever has happened since. */
export const ActionRequest = Fence.extend({ id: Id, action: PodAction });
export type ActionRequest = z.infer<typeof ActionRequest>;

export const ActionResult = z.object({
  /** Absent when the action was done and its effects came. */
  failure: Failure.optional(),
  /** False only if the page was certainly left alone, so that trying again is safe. */
  acted: z.boolean(),
  /** It acted, and the site plainly turned it down, so nothing was saved. */
  refused: z.boolean().optional(),
  /** A tool's answer, or a remark on a step. */
  text: z.string().optional(),
  /** What a `read` step found. */
  value: ReadText.optional(),
  /** The whole text that `value` is part of, by which to tell that it is part of a secret. */
  valueIn: z.string().optional(),
  /** What it downloaded. For a step, in the order of its `download` effects. */
  downloads: z.array(FileRef).optional(),
  /** What was done, with the target as it was found and no secret value. */
  action: Action.optional(),
  /** From just before the action. */
  frame: MaskedJpeg.optional(),
  /** After a failure, and after the `last` step. */
  frameAfter: MaskedJpeg.optional(),
  page: PageInfo,
});
export type ActionResult = z.infer<typeof ActionResult>;

export const PodSecret = z.object({
  name: z.string(),
  value: z.string(),
  /** It is typed nowhere else, whatever a step says. */
  origin: z.string().optional(),
  /** It is not typed where the page would show it or post it as ordinary text. */
  secretFieldsOnly: z.boolean().optional(),
  /** In place of `value`: one-time codes, each with when to type it, in milliseconds from now. */
  codes: z.array(z.object({ value: z.string(), from: z.number(), until: z.number() })).optional(),
});
export type PodSecret = z.infer<typeof PodSecret>;

/** `lenient` is as in `redactor`. */
export const PodText = z.object({ text: z.string(), lenient: z.boolean().optional() });
export type PodText = z.infer<typeof PodText>;

export const StartRecordingRequest = z.object({ maxSteps: z.number().int().optional() });
export type StartRecordingRequest = z.infer<typeof StartRecordingRequest>;

export const ReadRecordingRequest = z.object({
  description: z.string(),
  /** For saving: wait for the last step's effects, and include the frames. */
  final: z.boolean(),
});
export type ReadRecordingRequest = z.infer<typeof ReadRecordingRequest>;

export const Demonstration = PodRecording.extend({
  /** A secret that the description repeats is a slot, named as in the step that typed it. */
  description: Template,
  /** The screen when the recording began. */
  startFrame: MaskedJpeg.optional(),
  steps: z.array(z.object({ step: Step, frame: MaskedJpeg.optional() })),
});
export type Demonstration = z.infer<typeof Demonstration>;

/** Keeps an agent's steps from now on, so that its run can be saved as a routine. The same again changes nothing. */
export const StartTrailRequest = z.object({ runId: Id, maxSteps: z.number().int() });
export type StartTrailRequest = z.infer<typeof StartTrailRequest>;

export const ReadTrailRequest = z.object({
  runId: Id,
  description: z.string(),
  /** The last step of an earlier read: wait for its late effects, and leave out later steps and all frames. */
  until: Id.optional(),
});
export type ReadTrailRequest = z.infer<typeof ReadTrailRequest>;

/** What tells a step that a task needed from a detour. */
export const Consequences = z.object({
  /** The address at which it was taken. */
  from: z.string(),
  /** It may have changed the site. */
  wrote: z.boolean(),
  /** The site answered it with an error. */
  refused: z.boolean(),
  /** The lines that it brought onto its page. */
  revealed: z.array(z.string()),
});
export type Consequences = z.infer<typeof Consequences>;

export const TrailStep = Consequences.extend({ step: Step, frame: MaskedJpeg.optional() });
export type TrailStep = z.infer<typeof TrailStep>;

export const Trail = Demonstration.extend({ steps: z.array(TrailStep), endUrl: z.string() });
export type Trail = z.infer<typeof Trail>;
