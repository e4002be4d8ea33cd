import { z } from 'zod';
import { Id, openEnum, Timestamp } from './common.ts';

export const passwordCharacters = { least: 10, most: 256 };

const Role = openEnum(['admin', 'user']);
const Email = z.email().max(254);
const TypedToken = z.string().trim().min(1).max(1000);
const TypedPassword = z.string().min(1).max(passwordCharacters.most);
const NewPassword = z
  .string()
  .min(passwordCharacters.least, `Use ${passwordCharacters.least} characters or more.`)
  .max(passwordCharacters.most);

export const User = z
  .object({
    id: Id,
    email: z.string(),
    role: Role,
    disabled: z.boolean(),
    lastSignedInAt: Timestamp.optional().describe('Absent until they first sign in.'),
    createdAt: Timestamp,
  })
  .meta({ id: 'User', description: 'An account.' });
export type User = z.infer<typeof User>;

/** The caller, and what this installation can do for them. */
export const Me = User.extend({
  hasPassword: z.boolean(),
  features: z.object({ model: z.boolean(), embeddings: z.boolean() }),
});
export type Me = z.infer<typeof Me>;

export const CreateUserRequest = z.strictObject({ email: Email });
export type CreateUserRequest = z.infer<typeof CreateUserRequest>;

export const EditUserRequest = z.strictObject({ role: Role.optional(), disabled: z.boolean().optional() });
export type EditUserRequest = z.infer<typeof EditUserRequest>;

export const InviteRequest = z.strictObject({ email: Email, role: Role.optional() });
export type InviteRequest = z.infer<typeof InviteRequest>;

export const HandOverRequest = z.strictObject({ toUserId: Id });
export type HandOverRequest = z.infer<typeof HandOverRequest>;

export const HandedOver = z.object({ routines: z.number().int() });
export type HandedOver = z.infer<typeof HandedOver>;

export const CreateTokenRequest = z.strictObject({ name: z.string().trim().min(1).max(100).optional() });
export type CreateTokenRequest = z.infer<typeof CreateTokenRequest>;

export const Token = z
  .object({
    id: Id,
    name: z.string(),
    createdAt: Timestamp,
    lastUsedAt: Timestamp.optional().describe('To within a minute.'),
  })
  .meta({ id: 'Token', description: 'An API token, without its value.' });
export type Token = z.infer<typeof Token>;

/** The only time that the token itself is shown. */
export const CreatedToken = z.object({ id: Id, name: z.string(), token: z.string() });
export type CreatedToken = z.infer<typeof CreatedToken>;

/** Passwords and tokens always work; these are the ways that depend on settings. */
export const SignInMethods = z.object({
  oidc: z.object({ name: z.string() }).optional().describe('Present if `GET /sign-in/oidc` leads to a provider.'),
  resetByMail: z.boolean().describe('If false, only an administrator can make a reset link.'),
});
export type SignInMethods = z.infer<typeof SignInMethods>;

/** Why a link or a provider sent someone to `/sign-in/?error=`. */
export const SignInError = openEnum([
  'link_expired',
  'too_many_attempts',
  'account_disabled',
  'sign_up_closed',
  'email_not_verified',
  'other_identity',
  'provider_failed',
]);
export type SignInError = z.infer<typeof SignInError>;

export const SignInRequest = z.strictObject({ token: TypedToken });
export type SignInRequest = z.infer<typeof SignInRequest>;

export const PasswordSignInRequest = z.strictObject({ email: Email, password: TypedPassword });
export type PasswordSignInRequest = z.infer<typeof PasswordSignInRequest>;

export const ForgotPasswordRequest = z.strictObject({ email: Email });
export type ForgotPasswordRequest = z.infer<typeof ForgotPasswordRequest>;

export const SetPasswordRequest = z.strictObject({
  currentPassword: TypedPassword.optional().describe('Required if you have one.'),
  password: NewPassword,
});
export type SetPasswordRequest = z.infer<typeof SetPasswordRequest>;

/** What an invitation or a reset is for. Each lets its holder choose the account's password, once. */
export const PasswordLink = z.object({
  kind: openEnum(['invitation', 'reset']),
  email: z.string(),
  expiresAt: Timestamp,
});
export type PasswordLink = z.infer<typeof PasswordLink>;

export const CreatedPasswordLink = PasswordLink.extend({
  userId: Id,
  url: z.string().describe('`/welcome/?token=` or `/reset/?token=` in the UI. Shown only this once.'),
  mail: openEnum(['sent', 'failed', 'off']).describe('`off` where no mail server is set.'),
});
export type CreatedPasswordLink = z.infer<typeof CreatedPasswordLink>;

export const CheckPasswordLinkRequest = z.strictObject({ token: TypedToken });
export type CheckPasswordLinkRequest = z.infer<typeof CheckPasswordLinkRequest>;

export const UsePasswordLinkRequest = z.strictObject({ token: TypedToken, password: NewPassword });
export type UsePasswordLinkRequest = z.infer<typeof UsePasswordLinkRequest>;

/** What the agent service sends over its IPC channel, if it has one, once it serves requests. */
export const ServiceReady = z.object({ type: z.literal('ready'), url: z.string(), signInLink: z.string() });
export type ServiceReady = z.infer<typeof ServiceReady>;
