import {
  CheckPasswordLinkRequest,
  CreatedPasswordLink,
  ForgotPasswordRequest,
  InviteRequest,
  Me,
  PasswordLink,
  ProblemError,
  SetPasswordRequest,
  UsePasswordLinkRequest,
  type User,
} from '@watch-and-learn/contracts';
import type { FastifyRequest } from 'fastify';
import { disabledProblem } from '../../accounts/passwords.ts';
import { welcome } from '../caller.ts';
import { createOnce } from '../idempotency.ts';
import type { Api, Services } from '../services.ts';
import { IdParams, NoContent } from './schemas.ts';

export function passwordRoutes(api: Api, services: Services): void {
  const { administrator, users, tokens, credentials, passwords, passwordLinks, membership, audit, publicUrl } =
    services;

  /** With no public address, the link that an administrator copies leads to where they are themselves. */
  function originFor({ headers, protocol, host }: FastifyRequest): string {
    return URL.parse(publicUrl ?? headers.origin ?? `${protocol}://${host}`)?.origin ?? '';
  }

  /** An account that nobody has used can be invited again, with another role. */
  async function invitee({ email, role }: InviteRequest): Promise<User> {
    const user = await users.withEmail(email);
    if (!user) return users.create(email, role ?? 'user');
    if (user.disabled) throw disabledProblem();
    if (user.lastSignedInAt || user.id === administrator.id || (await tokens.anyUsed(user.id))) {
      throw new ProblemError('email_taken', `${email} already has an account.`);
    }
    return membership.change(user, { role });
  }

  api.put(
    '/me/password',
    {
      schema: {
        summary: 'Set or change your password, which ends your other sign-ins',
        body: SetPasswordRequest,
        response: { 204: NoContent },
      },
    },
    async (request, reply) => {
      await passwords.change(request, request.body, request.ip);
      await audit.record(request, 'user.password_set', request.user.id);
      return reply.code(204).send();
    },
  );

  api.post(
    '/invitations',
    {
      config: { administrators: true },
      schema: {
        summary: 'Invite someone (administrators)',
        body: InviteRequest,
        response: { 201: CreatedPasswordLink },
      },
    },
    async (request, reply) => {
      const link = await createOnce(services, request, async () => {
        const user = await invitee(request.body);
        const issued = await passwordLinks.issue(user, 'invitation', originFor(request));
        await audit.record(request, 'user.invited', user.id, { email: user.email, role: user.role });
        return issued;
      });
      return reply.code(201).send(link);
    },
  );

  api.post(
    '/users/:id/password-reset',
    {
      config: { administrators: true },
      schema: {
        summary: 'Make a link that resets a password (administrators)',
        params: IdParams,
        response: { 201: CreatedPasswordLink },
      },
    },
    async (request, reply) => {
      const user = await users.existing(request.params.id);
      const link = await createOnce(services, request, async () => {
        const issued = await passwordLinks.issue(user, 'reset', originFor(request));
        await audit.record(request, 'user.reset_link_made', user.id, { email: user.email });
        return issued;
      });
      return reply.code(201).send(link);
    },
  );

  api.post(
    '/sign-in/forgot',
    {
      config: { public: true },
      schema: {
        summary: 'Ask for a reset link by mail. The answer is the same for any address',
        security: [],
        body: ForgotPasswordRequest,
        response: { 204: NoContent },
      },
    },
    async ({ body, ip }, reply) => {
      await passwordLinks.forgot(body.email, ip);
      return reply.code(204).send();
    },
  );

  api.post(
    '/password-links/check',
    {
      config: { public: true },
      schema: {
        summary: 'What an invitation or a reset is for, without using it up',
        security: [],
        body: CheckPasswordLinkRequest,
        response: { 200: PasswordLink },
      },
    },
    ({ body, ip }) => passwordLinks.check(body.token, ip),
  );

  api.post(
    '/password-links/use',
    {
      config: { public: true },
      schema: {
        summary: 'Choose a password with an invitation or a reset, and sign in',
        security: [],
        body: UsePasswordLinkRequest,
        response: { 200: Me },
      },
    },
    async (request, reply) => {
      const userId = await passwordLinks.use(request.body.token, request.body.password, request.ip);
      const me = await welcome(services, reply, { userId, cookies: await credentials.signIn({ userId }) }, 'link');
      await audit.record(request, 'user.password_set', userId);
      return me;
    },
  );
}
