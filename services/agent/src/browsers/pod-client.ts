import type { KeyObject } from 'node:crypto';
import { Readable } from 'node:stream';
import {
  type ActionRequest,
  ActionResult,
  capturedAtHeader,
  type ChooseFilesRequest,
  ControlTakenBack,
  Demonstration,
  type Fence,
  type FileRef,
  HeldDownload,
  Intent,
  MarkedOutput,
  type MarkOutputRequest,
  Observation,
  OutputPreview,
  PageElement,
  type PodAction,
  podProtocolVersion,
  PodRecording,
  PodSecret,
  type PodSetup,
  PodState,
  PodText,
  podTokenAlgorithm,
  type PreviewOutputRequest,
  type Problem,
  ProblemError,
  ProfileChange,
  type ProfileChangesRequest,
  type ReadRecordingRequest,
  type ReadTrailRequest,
  type StartRecordingRequest,
  type StartTrailRequest,
  Survey,
  type SurveyRequest,
  Tool,
  Trail,
} from '@watch-and-learn/contracts';
import { SignJWT } from 'jose';
import { WebSocket } from 'ws';
import type { Route } from '../bus/bus.ts';

/** Longer than any deadline inside the browser process, so this only catches one that hangs. */
const requestMilliseconds = 120_000;
/** A token lasts two minutes, most of which is left for clocks that differ. */
const tokenReuseMilliseconds = 15_000;

/** Node's `fetch` takes a stream, though the web's types do not say so. */
function streamed(body: Readable): object {
  return { body, duplex: 'half' };
}

/** The agent service's side of the protocol in the contracts' `pod.ts`. */
export class PodClient {
  readonly #route: Route;
  readonly #signingKey: KeyObject;
  #token: { signed: Promise<string>; renewAt: number } | undefined;

  constructor(route: Route, signingKey: KeyObject) {
    this.#route = route;
    this.#signingKey = signingKey;
  }

  async state(signal?: AbortSignal): Promise<PodState> {
    return PodState.parse(await this.#json('GET', '/state', undefined, signal));
  }

  async observe(signal: AbortSignal, { screenshot = true } = {}): Promise<Observation> {
    return Observation.parse(await this.#json('GET', `/observation?screenshot=${screenshot}`, undefined, signal));
  }

  async elements(signal: AbortSignal): Promise<PageElement[]> {
    return PageElement.array().parse(await this.#json('GET', '/elements', undefined, signal));
  }

  async tools(signal: AbortSignal): Promise<Tool[]> {
    return Tool.array().parse(await this.#json('GET', '/tools', undefined, signal));
  }

  async act(request: ActionRequest): Promise<ActionResult> {
    return ActionResult.parse(await this.#json('POST', '/actions', request));
  }

  async fence(fence: Fence): Promise<void> {
    await this.#request('POST', '/fence', fence);
  }

  async takeControlsBack(): Promise<ControlTakenBack> {
    return ControlTakenBack.parse(await this.#json('DELETE', '/control'));
  }

  async keepSecrets(secrets: PodSecret[]): Promise<void> {
    await this.#request('POST', '/secrets', secrets);
  }

  async redact(text: string, { lenient = false } = {}): Promise<string> {
    return PodText.parse(await this.#json('POST', '/secrets/redact', { text, lenient })).text;
  }

  async intents(action: PodAction, signal: AbortSignal): Promise<Intent[]> {
    return Intent.array().parse(await this.#json('POST', '/intents', action, signal));
  }

  async survey(request: SurveyRequest, signal: AbortSignal): Promise<Survey> {
    return Survey.parse(await this.#json('POST', '/survey', request, signal));
  }

  async taughtSecrets(names: string[]): Promise<PodSecret[]> {
    return PodSecret.array().parse(await this.#json('POST', '/recording/secrets', names));
  }

  async startRecording(request: StartRecordingRequest): Promise<PodRecording> {
    return PodRecording.parse(await this.#json('POST', '/recording', request));
  }

  async readRecording(request: ReadRecordingRequest): Promise<Demonstration> {
    return Demonstration.parse(await this.#json('POST', '/recording/read', request));
  }

  async previewOutput(request: PreviewOutputRequest): Promise<OutputPreview> {
    return OutputPreview.parse(await this.#json('POST', '/recording/outputs/preview', request));
  }

  async markOutput(request: MarkOutputRequest): Promise<MarkedOutput> {
    return MarkedOutput.parse(await this.#json('POST', '/recording/outputs', request));
  }

  async unmarkOutput(name: string): Promise<void> {
    await this.#request('DELETE', `/recording/outputs/${encodeURIComponent(name)}`);
  }

  async endRecording(): Promise<void> {
    await this.#request('DELETE', '/recording');
  }

  async startTrail(request: StartTrailRequest): Promise<void> {
    await this.#request('POST', '/trail', request);
  }

  async readTrail(request: ReadTrailRequest): Promise<Trail> {
    return Trail.parse(await this.#json('POST', '/trail/read', request));
  }

  async endTrail(runId: string): Promise<void> {
    await this.#request('DELETE', `/trail/${runId}`);
  }

  async setUp(setup: PodSetup, signal: AbortSignal): Promise<void> {
    await this.#request('POST', '/setup', setup, signal);
  }

  async keepProfile(): Promise<void> {
    await this.#request('POST', '/profile/keep');
  }

  async profileChanges(request: ProfileChangesRequest, signal: AbortSignal): Promise<ProfileChange[]> {
    return ProfileChange.array().parse(await this.#json('POST', '/profile/changes', request, signal));
  }

  async putFile({ id, name, mediaType }: FileRef, bytes: Readable): Promise<void> {
    const query = new URLSearchParams({ name, mediaType }).toString();
    await this.#request('PUT', `/files/${encodeURIComponent(id)}?${query}`, bytes);
  }

  async chooseFiles(request: ChooseFilesRequest): Promise<void> {
    await this.#request('POST', '/file-chooser', request);
  }

  async downloads(): Promise<HeldDownload[]> {
    return HeldDownload.array().parse(await this.#json('GET', '/downloads', undefined, AbortSignal.timeout(3000)));
  }

  async download(id: string): Promise<AsyncIterable<Uint8Array> | Uint8Array[]> {
    return (await this.#request('GET', `/downloads/${encodeURIComponent(id)}`)).body ?? [];
  }

  async deleteDownload(id: string): Promise<void> {
    await this.#request('DELETE', `/downloads/${encodeURIComponent(id)}`);
  }

  async frame(ago: number): Promise<{ jpeg: Buffer; capturedAt: string }> {
    const response = await this.#request('GET', `/frame?ago=${ago}`);
    return {
      jpeg: Buffer.from(await response.arrayBuffer()),
      capturedAt: response.headers.get(capturedAtHeader) ?? '',
    };
  }

  /** Still connecting, so that the caller's listeners miss nothing. */
  async socket(path: string): Promise<WebSocket> {
    return new WebSocket(this.#route.url + path, {
      headers: { authorization: await this.#authorization() },
      perMessageDeflate: false,
      handshakeTimeout: requestMilliseconds,
    });
  }

  async #authorization(): Promise<string> {
    if (!this.#token || Date.now() > this.#token.renewAt) {
      const signed = new SignJWT({ protocol: podProtocolVersion })
        .setProtectedHeader({ alg: podTokenAlgorithm })
        .setAudience(this.#route.uid)
        .setIssuedAt()
        .setExpirationTime('2m')
        .sign(this.#signingKey);
      this.#token = { signed, renewAt: Date.now() + tokenReuseMilliseconds };
    }
    return `Bearer ${await this.#token.signed}`;
  }

  async #json(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<unknown> {
    return (await this.#request(method, path, body, signal)).json();
  }

  async #request(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
    const timeout = AbortSignal.timeout(requestMilliseconds);
    const isFile = body instanceof Readable;
    const type = isFile ? 'application/octet-stream' : 'application/json';
    const response = await fetch(this.#route.url + path, {
      method,
      headers: { authorization: await this.#authorization(), ...(body ? { 'content-type': type } : {}) },
      ...(isFile ? streamed(body) : { body: JSON.stringify(body) }),
      // To follow one, `fetch` would hold on to a copy of the body.
      redirect: 'error',
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    }).catch((cause: unknown) => {
      signal?.throwIfAborted();
      throw new ProblemError('browser_unreachable', "The session's browser does not answer.", { cause });
    });
    if (response.ok) return response;
    const problem = (await response.json()) as Problem;
    // Passed on, a refused token would look like the caller's own.
    throw new ProblemError(problem.code === 'unauthenticated' ? 'browser_unreachable' : problem.code, problem.detail);
  }
}
