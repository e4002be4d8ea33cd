import { ProblemError } from '@watch-and-learn/contracts';
import { isAPIError } from 'better-auth/api';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { storeAway } from '../store/faults.ts';

function asProblemError(error: FastifyError, request: FastifyRequest): ProblemError {
  if (error instanceof ProblemError) return error;
  // The sign-in library hides why it could not read a cookie's session.
  if (isAPIError(error) && error.body?.code === 'FAILED_TO_GET_SESSION') return storeAway(error);
  if (error.validation) {
    const complaints = error.validation.map(({ instancePath, message }) => {
      const field = instancePath.split('/').filter(Boolean).join('.');
      return `${field || `The ${error.validationContext}`}: ${message}`;
    });
    return new ProblemError('invalid_request', complaints.slice(0, 10).join('; '));
  }
  const status = error.statusCode ?? 500;
  if (status === 413) {
    const { bodyLimit } = request.routeOptions;
    const setting = bodyLimit === request.server.initialConfig.bodyLimit ? ' (WL_MAX_UPLOAD_BYTES)' : '';
    return new ProblemError('too_large', `A request body may have up to ${bodyLimit} bytes${setting}.`);
  }
  if (status === 415) return new ProblemError('unsupported_media_type', 'Send the body as application/json.');
  if (status < 500) return new ProblemError('invalid_request', error.message);
  return new ProblemError('internal', "Something went wrong. The service's log has the cause.");
}

export function sendProblem(error: FastifyError, request: FastifyRequest, reply: FastifyReply): void {
  const problem = asProblemError(error, request).toProblem();
  if (problem.code === 'internal') request.log.error({ err: error }, 'A request failed.');
  if (problem.status === 401) void reply.header('www-authenticate', 'Bearer');
  void reply.code(problem.status).type('application/problem+json').send(problem);
}
