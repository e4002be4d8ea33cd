import { z } from 'zod';
import { Id, openEnum, Timestamp } from './common.ts';

export const User = z
  .object({ id: Id, email: z.string(), role: openEnum(['admin', 'user']), createdAt: Timestamp })
  .meta({ id: 'User' });
export type User = z.infer<typeof User>;

/** The caller, and what this installation can do for them. */
export const Me = User.extend({ features: z.object({ model: z.boolean(), embeddings: z.boolean() }) });
export type Me = z.infer<typeof Me>;

export const CreateUserRequest = z.strictObject({ email: z.email().max(254) });
export type CreateUserRequest = z.infer<typeof CreateUserRequest>;

export const CreateTokenRequest = z.strictObject({ name: z.string().trim().min(1).max(100).optional() });
export type CreateTokenRequest = z.infer<typeof CreateTokenRequest>;

/** The only time that the token itself is shown. */
export const CreatedToken = z.object({ id: Id, name: z.string(), token: z.string() });
export type CreatedToken = z.infer<typeof CreatedToken>;

export const SignInRequest = z.strictObject({ token: z.string().trim().min(1).max(1000) });
export type SignInRequest = z.infer<typeof SignInRequest>;

/** What the agent service sends over its IPC channel, if it has one, once it serves requests. */
export const ServiceReady = z.object({ type: z.literal('ready'), url: z.string(), signInLink: z.string() });
export type ServiceReady = z.infer<typeof ServiceReady>;
