const signIn =
  '(?:(?:sign|log)[ _-]?(?:in|on)|anmelden|einloggen|se connecter|connexion|iniciar sesi[oó]n|accedi|inloggen|войти|ログイン|登录|로그인)';
const signInWords = {
  anywhere: new RegExp(`(?<!\\p{L})${signIn}(?!\\p{L})`, 'iu'),
  opening: new RegExp(`^\\P{L}*${signIn}(?!\\p{L})(?! (?:history|activity|settings|methods?|options))`, 'iu'),
};

/** Both sides must agree on this: one tells a taught sign-in by it, and the other a page that asks for one. */
export function speaksOfSignIn(text: string, where: keyof typeof signInWords = 'anywhere'): boolean {
  return signInWords[where].test(text);
}
