import { z } from 'zod';
import { openEnum } from './common.ts';

export const problemStatuses = {
  invalid_request: 400,
  unauthenticated: 401,
  forbidden: 403,
  account_disabled: 403,
  wrong_password: 403,
  not_found: 404,
  method_not_allowed: 405,
  session_not_ready: 409,
  session_over: 409,
  session_busy: 409,
  session_has_profile: 409,
  profile_unreadable: 409,
  run_not_waiting: 409,
  run_not_over: 409,
  run_not_savable: 409,
  batch_under_way: 409,
  nothing_to_run: 409,
  already_recording: 409,
  not_recording: 409,
  email_taken: 409,
  secret_exists: 409,
  output_exists: 409,
  too_many_secrets: 409,
  no_room_for_file: 409,
  too_many_schedules: 409,
  too_many_webhooks: 409,
  schedule_busy: 409,
  last_administrator: 409,
  request_in_progress: 409,
  person_has_controls: 409,
  stale_epoch: 409,
  page_unresponsive: 409,
  page_crashed: 409,
  link_expired: 410,
  changed_meanwhile: 412,
  too_large: 413,
  unsupported_media_type: 415,
  invalid_arguments: 422,
  invalid_schedule: 422,
  address_refused: 422,
  invalid_edit: 422,
  empty_recording: 422,
  nothing_to_read: 422,
  idempotency_key_reused: 422,
  too_many_sessions: 429,
  too_many_attempts: 429,
  too_many_profiles: 429,
  internal: 500,
  browser_unreachable: 503,
  unavailable: 503,
  encryption_key_missing: 503,
  storage_full: 507,
} as const;
export type ProblemCode = keyof typeof problemStatuses;

/** RFC 9457. Programs branch on `code`; `detail` is for people. */
export const Problem = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.number().int(),
    code: openEnum(Object.keys(problemStatuses) as [ProblemCode, ...ProblemCode[]]),
    detail: z.string(),
  })
  .meta({ id: 'Problem', description: 'An error, after RFC 9457.' });
export type Problem = z.infer<typeof Problem>;

export class ProblemError extends Error {
  readonly code: ProblemCode;

  constructor(code: ProblemCode, detail: string, options?: ErrorOptions) {
    super(detail, options);
    this.code = code;
  }

  toProblem(): Problem {
    const words = this.code.replaceAll('_', ' ');
    return {
      type: `urn:watch-and-learn:problem:${this.code}`,
      title: words.charAt(0).toUpperCase() + words.slice(1),
      status: problemStatuses[this.code],
      code: this.code,
      detail: this.message,
    };
  }
}

/** The values that a routine was given do not fit it, and nothing has run. */
export function invalidArguments(detail: string): ProblemError {
  return new ProblemError('invalid_arguments', detail);
}
